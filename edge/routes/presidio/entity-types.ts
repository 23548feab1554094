// Presidio's names for what a tagger finds.

import type { RecogniserName } from "../../../shared/recognisers/names.ts";
import { wordsBefore } from "../../../shared/recognisers/scan.ts";
import type { Found } from "../../../shared/rules/entities.ts";

/** Any other label is its own type. */
const BY_LABEL = new Map([
  ["PER", "PERSON"],
  ["LOC", "LOCATION"],
  ["ORG", "ORGANIZATION"],
  ["ADDRESS", "LOCATION"],
  ["EMAIL", "EMAIL_ADDRESS"],
  ["PHONE", "PHONE_NUMBER"],
  ["CARD", "CREDIT_CARD"],
  ["IBAN", "IBAN_CODE"],
  ["IP", "IP_ADDRESS"],
  ["DOB", "DATE_TIME"],
]);

/** Presidio has a type for each kind of id. A recogniser tells the kind, and otherwise the words before the id do. */
const IDS: readonly { type: string; recogniser?: RecogniserName; cue?: RegExp }[] = [
  { type: "US_SSN", recogniser: "us_ssn", cue: /\b(?:ssn|ss#|social)/ },
  { type: "US_ITIN", recogniser: "us_itin" },
  { type: "US_PASSPORT", cue: /passport/ },
  { type: "US_DRIVER_LICENSE", cue: /\b(?:driv|dl\b|licen[cs]e(?! plate))/ },
  { type: "US_BANK_NUMBER", cue: /\b(?:bank|account|acct|routing|checking|savings)/ },
  { type: "UK_NHS", recogniser: "gb_nhs" },
  { type: "UK_NINO", recogniser: "gb_nino" },
  { type: "AU_TFN", recogniser: "au_tfn" },
  { type: "CA_SIN", recogniser: "ca_sin" },
  { type: "DE_TAX_ID", recogniser: "de_tax_id" },
  { type: "ES_NIF", recogniser: "es_dni" },
  { type: "ES_NIE", recogniser: "es_nie" },
  { type: "FI_PERSONAL_IDENTITY_CODE", recogniser: "fi_hetu" },
  { type: "IN_AADHAAR", recogniser: "in_aadhaar" },
  { type: "IN_PAN", recogniser: "in_pan" },
  { type: "IT_FISCAL_CODE", recogniser: "it_fiscal_code" },
  { type: "KR_RRN", recogniser: "kr_rrn" },
  { type: "PL_PESEL", recogniser: "pl_pesel" },
  { type: "SE_PERSONNUMMER", recogniser: "se_personnummer" },
  { type: "TR_NATIONAL_ID", recogniser: "tr_tckn" },
  { type: "ZA_ID_NUMBER", recogniser: "za_id" },
  { type: "CRYPTO", recogniser: "wallet" },
];

const MAC = "MAC_ADDRESS";

/** The types that a span with this label can get. */
export function typesOf(label: string): string[] {
  if (label === "ID") return [...IDS.map(({ type }) => type), label];
  return [BY_LABEL.get(label) ?? label, ...(label === "IP" ? [MAC] : [])];
}

/** The type of an id by the words since the number before it, or undefined if they name none. */
function cuedType(text: string, start: number): string | undefined {
  const words = wordsBefore(text, start).replace(/^.*\d/s, "");
  return IDS.find(({ cue }) => cue?.test(words))?.type;
}

/** The type of each span of a text. A value that is repeated has one type throughout. */
export function typesIn(text: string, spans: readonly Found[]): string[] {
  const kinds = new Map<string, string>();
  for (const { start, end, label, recogniser } of spans) {
    const value = text.slice(start, end);
    if (kinds.has(value)) continue;
    const known = recogniser && IDS.find((id) => id.recogniser === recogniser)?.type;
    const kind = label === "ID" ? known || cuedType(text, start) : label === "IP" && recogniser === "mac" && MAC;
    if (kind) kinds.set(value, kind);
  }
  return spans.map(({ start, end, label }) => {
    const kind = kinds.get(text.slice(start, end));
    return kind && typesOf(label).includes(kind) ? kind : (BY_LABEL.get(label) ?? label);
  });
}

// What can be said of the recognisers without loading their libraries.

const NATIONAL_ID_NAMES = [
  "au_tfn",
  "be_nn",
  "br_cpf",
  "ca_sin",
  "ch_ahv",
  "cn_ric",
  "de_tax_id",
  "dk_cpr",
  "es_dni",
  "es_nie",
  "fi_hetu",
  "fr_nir",
  "gb_nhs",
  "gb_nino",
  "ie_pps",
  "in_aadhaar",
  "in_pan",
  "it_fiscal_code",
  "kr_rrn",
  "mx_curp",
  "nl_bsn",
  "no_fodselsnummer",
  "pl_pesel",
  "se_personnummer",
  "tr_tckn",
  "us_itin",
  "us_ssn",
  "za_id",
] as const;

export type NationalIdName = (typeof NATIONAL_ID_NAMES)[number];

/** Each recogniser, with the label that it gives as a part of a model. */
export const RECOGNISER_LABELS = {
  email: "EMAIL",
  phone: "PHONE",
  card: "CARD",
  iban: "IBAN",
  ip: "IP",
  mac: "IP",
  secret: "SECRET",
  profile: "USERNAME",
  wallet: "ID",
  court_case: "ID",
  national_id: "ID",
  ...(Object.fromEntries(NATIONAL_ID_NAMES.map((name) => [name, "ID"])) as Record<NationalIdName, "ID">),
} as const;

export type RecogniserName = keyof typeof RECOGNISER_LABELS;

export const RECOGNISER_NAMES = Object.keys(RECOGNISER_LABELS) as RecogniserName[];

export const isRecogniser = (name: string): name is RecogniserName => Object.hasOwn(RECOGNISER_LABELS, name);

export const CHECKSUM_NAMES = ["luhn", "verhoeff", "mod97", "iban", ...NATIONAL_ID_NAMES] as const;

export type ChecksumName = (typeof CHECKSUM_NAMES)[number];

/** Takes a match, in UTF-16 offsets. A recogniser that stands for several also says which of them it was. */
export type Report = (start: number, end: number, score: number, kind?: RecogniserName) => void;

/** Reports its matches in order of their starts, and takes time linear in the text. */
export type Recogniser = (text: string, report: Report) => void;

/** Whether a value's check digits are right. The spaces and marks in it are passed over. */
export type Checksum = (value: string) => boolean;

export interface Recognisers {
  readonly recognisers: Readonly<Record<RecogniserName, Recogniser>>;
  readonly checksums: Readonly<Record<ChecksumName, Checksum>>;
}

import { validate as auTfn } from "stdnum/lib/cjs/au/tfn.js";
import { validate as beNn } from "stdnum/lib/cjs/be/nn.js";
import { validate as brCpf } from "stdnum/lib/cjs/br/cpf.js";
import { validate as caSin } from "stdnum/lib/cjs/ca/sin.js";
import { validate as chAhv } from "stdnum/lib/cjs/ch/ssn.js";
import { validate as cnRic } from "stdnum/lib/cjs/cn/ric.js";
import { validate as deTaxId } from "stdnum/lib/cjs/de/idnr.js";
import { validate as dkCpr } from "stdnum/lib/cjs/dk/cpr.js";
import { validate as esDni } from "stdnum/lib/cjs/es/dni.js";
import { validate as esNie } from "stdnum/lib/cjs/es/nie.js";
import { validate as fiHetu } from "stdnum/lib/cjs/fi/hetu.js";
import { validate as frNir } from "stdnum/lib/cjs/fr/nir.js";
import { validate as gbNino } from "stdnum/lib/cjs/gb/nino.js";
import { validate as iePps } from "stdnum/lib/cjs/ie/pps.js";
import { validate as inAadhaar } from "stdnum/lib/cjs/in/aadhaar.js";
import { validate as inPan } from "stdnum/lib/cjs/in/pan.js";
import { validate as itFiscalCode } from "stdnum/lib/cjs/it/codicefiscale.js";
import { validate as krRrn } from "stdnum/lib/cjs/kr/rrn.js";
import { validate as mxCurp } from "stdnum/lib/cjs/mx/curp.js";
import { validate as nlBsn } from "stdnum/lib/cjs/nl/bsn.js";
import { validate as noFodselsnummer } from "stdnum/lib/cjs/no/fodselsnummer.js";
import { validate as plPesel } from "stdnum/lib/cjs/pl/pesel.js";
import { validate as sePersonnummer } from "stdnum/lib/cjs/se/personnummer.js";
import { validate as trTckn } from "stdnum/lib/cjs/tr/tckimlik.js";
import { validate as usSsn } from "stdnum/lib/cjs/us/ssn.js";
import { weightedSum } from "stdnum/lib/cjs/util/checksum.js";
import { validate as zaId } from "stdnum/lib/cjs/za/idnr.js";
import type { Checksum, NationalIdName } from "./names.ts";
import { digitsOf } from "./scan.ts";

export interface NationalId {
  /** The ways in which it is written. */
  readonly form: RegExp;
  /** Which of those ways tell it from other numbers. If it has none of them, it needs a cue. */
  readonly layout?: RegExp;
  /** What it is called, in lower case. */
  readonly cue: RegExp;
  readonly isValid: Checksum;
}

const by =
  (validate: (value: string) => { isValid: boolean }): Checksum =>
  (value) =>
    validate(value).isValid;

// stdnum has neither of these two.
const isNhsNumber: Checksum = (value) =>
  digitsOf(value).length === 10 &&
  weightedSum(digitsOf(value), { weights: [10, 9, 8, 7, 6, 5, 4, 3, 2, 1], modulus: 11 }) === 0;
const isItin: Checksum = (value) => /^9\d\d(?:5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])\d{4}$/.test(digitsOf(value));

export const NATIONAL_IDS: Readonly<Record<NationalIdName, NationalId>> = {
  au_tfn: { form: /\d{3} ?\d{3} ?\d{2,3}/, cue: /\b(?:tfn|tax file)/, isValid: by(auTfn) },
  be_nn: {
    form: /\d\d\.?\d\d\.?\d\d-?\d{3}\.?\d\d/,
    layout: /\..*-/,
    cue: /\b(?:rijksregister|registre national|national (?:register|number)|niss|insz)/,
    isValid: by(beNn),
  },
  br_cpf: { form: /\d{3}\.?\d{3}\.?\d{3}-?\d\d/, layout: /\..*-/, cue: /\bcpf/, isValid: by(brCpf) },
  ca_sin: { form: /\d{3}[ -]?\d{3}[ -]?\d{3}/, cue: /\b(?:sin\b|social insurance)/, isValid: by(caSin) },
  ch_ahv: { form: /756\.?\d{4}\.?\d{4}\.?\d\d/, layout: /\./, cue: /\b(?:ahv|avs)/, isValid: by(chAhv) },
  cn_ric: { form: /\d{17}[\dX]/, layout: /^\d{6}(?:19|20)/, cue: /\b(?:resident|identity)/, isValid: by(cnRic) },
  de_tax_id: { form: /\d\d ?\d{3} ?\d{3} ?\d{3}/, cue: /\b(?:steuer|idnr|tax id)/, isValid: by(deTaxId) },
  dk_cpr: { form: /\d{6}-?\d{4}/, cue: /\bcpr/, isValid: by(dkCpr) },
  es_dni: { form: /\d{8}-?[A-Z]/, layout: /[A-Z]/, cue: /\b(?:dni|nif)/, isValid: by(esDni) },
  es_nie: { form: /[XYZ]-?\d{7}-?[A-Z]/, layout: /[A-Z]/, cue: /\bnie\b/, isValid: by(esNie) },
  fi_hetu: { form: /\d{6}[-+A]\d{3}[\dA-Y]/, layout: /[A-Y]/, cue: /\b(?:hetu|henkilötunnus)/, isValid: by(fiHetu) },
  fr_nir: {
    form: /[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d/,
    layout: / /,
    cue: /\b(?:nir\b|insee|sécurité sociale|social security)/,
    isValid: by(frNir),
  },
  gb_nhs: { form: /\d{3}[ -]?\d{3}[ -]?\d{4}/, cue: /\bnhs/, isValid: isNhsNumber },
  gb_nino: {
    form: /[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]/,
    layout: /[A-Z]/,
    cue: /\b(?:nino|ni\b|national insurance)/,
    isValid: by(gbNino),
  },
  ie_pps: { form: /\d{7}[A-W][A-IW]?/, cue: /\bpps/, isValid: by(iePps) },
  in_aadhaar: { form: /\d{4}[ -]?\d{4}[ -]?\d{4}/, cue: /\b(?:aadha+r|uidai)/, isValid: by(inAadhaar) },
  in_pan: { form: /[A-Z]{5}\d{4}[A-Z]/, layout: /[A-Z]/, cue: /\bpan\b/, isValid: by(inPan) },
  it_fiscal_code: {
    form: /[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]/,
    layout: /[A-Z]/,
    cue: /\b(?:codice fiscale|fiscal code)/,
    isValid: by(itFiscalCode),
  },
  kr_rrn: { form: /\d{6}-?\d{7}/, layout: /-/, cue: /\b(?:rrn|resident registration)/, isValid: by(krRrn) },
  mx_curp: { form: /[A-Z]{4}\d{6}[HM][A-Z]{5}[A-Z\d]\d/, layout: /[A-Z]/, cue: /\bcurp/, isValid: by(mxCurp) },
  nl_bsn: { form: /\d{4}\.?\d\d\.?\d{3}/, cue: /\b(?:bsn|burgerservice)/, isValid: by(nlBsn) },
  no_fodselsnummer: { form: /\d{6} ?\d{5}/, cue: /\b(?:f[øo]dselsn|personnummer)/, isValid: by(noFodselsnummer) },
  pl_pesel: { form: /\d{11}/, cue: /\bpesel/, isValid: by(plPesel) },
  se_personnummer: {
    form: /(?:19|20)?\d{6}[-+]?\d{4}/,
    layout: /^\d{6}-/,
    cue: /\bpersonn/,
    isValid: by(sePersonnummer),
  },
  tr_tckn: { form: /\d{11}/, cue: /\b(?:tckn|kimlik)/, isValid: by(trTckn) },
  us_itin: { form: /9\d\d[ -]?\d\d[ -]?\d{4}/, layout: /-.*-/, cue: /\b(?:itin|taxpayer)/, isValid: isItin },
  us_ssn: {
    form: /\d{3}[ .-]?\d\d[ .-]?\d{4}/,
    layout: /-.*-| .* /,
    cue: /\b(?:ssn|ss ?#|social sec|social\b)/,
    isValid: by(usSsn),
  },
  za_id: { form: /\d{6} ?\d{4} ?\d{3}/, cue: /\b(?:south africa|rsa id|sa id)/, isValid: by(zaId) },
};

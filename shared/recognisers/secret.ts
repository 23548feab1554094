import type { Recogniser } from "./names.ts";
import { matchAt, SCORES, scan } from "./scan.ts";

/** How the keys of well-known services begin, and JSON Web Tokens. */
const PREFIXES = [
  "sk-",
  "[srp]k_(?:live|test)_",
  "whsec_",
  "gh[pousr]_",
  "github_pat_",
  "glpat-",
  "xox[abeprs]-",
  "xapp-",
  "AKIA",
  "ASIA",
  "AIza",
  "GOCSPX-",
  "ya29\\.",
  "SG\\.",
  "hf_",
  "gsk_",
  "npm_",
  "pypi-",
  "dop_v1_",
  "shp(?:at|ss|ca)_",
  "sq0(?:atp|csp)-",
  "lin_api_",
  "eyJ",
  "\\$(?:2[aby]|argon2id?|[156])\\$",
];
const PREFIXED = new RegExp(`(?<![\\w-])(?:${PREFIXES.join("|")})`, "g");
const KEY = /[\w+/$-]+(?:[.=,]+[\w+/$-]+){0,8}=*/y;

/** Keys are random, so unlike `sk-learn-compatible-models` they have capitals or digits in a long run. */
const looksRandom = (key: string): boolean => /[a-z\d]{12}/i.test(key.replaceAll("_", "")) && /[A-Z\d]/.test(key);

const prefixed: Recogniser = (text, report) =>
  scan(text, PREFIXED, ({ 0: prefix, index }) => {
    const key = matchAt(KEY, text, index + prefix.length) ?? "";
    const end = index + prefix.length + key.length;
    if (key.length >= 16 && looksRandom(key)) report(index, end, SCORES.certain);
    return end;
  });

const PEM_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** A key that was cut short has no closing line, so its body ends with its last line of Base64. */
const PEM_REST =
  /(?:(?:\s|\\[rn]){1,40}(?:[A-Za-z\d+/=]{16,}|[\w-]{1,20}: [\w,-]+)){0,200}(?:[\w\s\\+/=.]{0,80}-----END [A-Z ]{1,40}-----)?/y;

const privateKey: Recogniser = (text, report) =>
  scan(text, PEM_START, ({ 0: opening, index }) => {
    const end = index + opening.length + (matchAt(PEM_REST, text, index + opening.length) ?? "").length;
    report(index, end, SCORES.certain);
    return end;
  });

const NAME =
  "pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd)|secret|token|(?:api|access|secret|private|account|auth|licen[cs]e)[ _-]?key";
/** The cookies of sessions, and the parameters that sign a link. */
const CREDENTIAL = "(?:(?:sess(?:ion)?_?id|connect\\.sid)|[?&](?:key|sig|(?:x-amz-)?signature))=";
const WEBHOOK = "hooks\\.slack\\.com/services/|discord(?:app)?\\.com/api/webhooks/|api\\.telegram\\.org/bot";
const ASSIGNED = `(?:${NAME})\\\\?["']?[ \\t]{0,8}(?::=|=>|[:=])[ \\t]{0,8}`;

/** Each alternative has one group, which is the secret. */
const INTRODUCED = new RegExp(
  [
    `${ASSIGNED}(?:"((?:[^"\\\\\\n]|\\\\.){3,256})"|'([^'\\n]{3,256})'|([^\\s"'\\\\<{[(=][^\\s"'\\\\]{3,2047}))`,
    "\\b(?:bearer|basic) ([\\w.~+/-]{12,4096}=*)",
    `(?:${NAME})>([^<>\\s]{3,256})</`,
    "://[^\\s:/@]{0,64}:([^\\s/]{1,128})@",
    `(?:${CREDENTIAL}|${WEBHOOK})([\\w%:/+.-]{15,512}[\\w=])`,
  ].join("|"),
  "dgi",
);

/** What stands where a secret would: a variable, a blank to fill in, or a mask. */
const STAND_IN = /^(?:\$\{|\{\{|\$[A-Z_]+$|%\w+%$|<.*>$|\[.*\]$|[*x.•]+$|your[ _-])/i;
const WORKING_DIRECTORY = /^PWD=\/[a-z]/;
/** A call, a field, or a name such as `read_key`. */
const CODE = /^[a-z_]\w*(?:(?:\.[a-z_]\w*)*[([]|(?:\.[a-z_]+)+$)|^[a-z]+(?:_[a-z]+)+$/i;

function secretIn(match: RegExpExecArray): string | undefined {
  const [whole, double, single, bare, header, inElement, inUrl, credential] = match;
  if (credential) return /\d/.test(credential) ? credential : undefined;
  const value =
    double ??
    single ??
    inElement ??
    inUrl ??
    header ??
    bare.replace(/&\w+=.*|<\/.*|;\w+( \w+)?=.*|[.,;)}\]]{1,4}$/, "");
  if (STAND_IN.test(value) || WORKING_DIRECTORY.test(whole)) return undefined;
  if (header) return /\d|[a-z][A-Z].*[a-z][A-Z]/.test(header) ? header.replace(/\.$/, "") : undefined;
  if (!bare) return value.split(" ").length > 2 && !/phrase/i.test(whole) ? undefined : value;
  // In prose and code, a plain word follows these names too. In a file of settings, nothing lies around the `=`.
  const isSetting = whole[whole.length - bare.length - 1] === "=" && /^[A-Z]{3}/.test(whole);
  return value.length >= 4 && !CODE.test(value) && (isSetting || /[\d@#$%^&*+]/.test(value)) ? value : undefined;
}

const introduced: Recogniser = (text, report) =>
  scan(text, INTRODUCED, (match) => {
    const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
    const value = secretIn(match);
    if (value) report(start, start + value.length, SCORES.likely);
    // A bare value may have run on into the next setting.
    return value && start + value.length < end ? start + value.length : undefined;
  });

/** Keys and tokens by their prefix, private keys, and whatever a setting, a header or a URL calls a secret. */
export const secret: Recogniser = (text, report) => {
  const found: [start: number, end: number, score: number][] = [];
  for (const recognise of [prefixed, privateKey, introduced]) {
    recognise(text, (start, end, score) => found.push([start, end, score]));
  }
  for (const match of found.sort(([a], [b]) => a - b)) report(...match);
};

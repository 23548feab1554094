/** What a code point is to the tokenizer. The order matters: `LOWER` to `DIGIT` are the characters of a word. */
export const LOWER = 1;
export const UPPER = 2;
/** A letter without case, in a script that puts spaces between words. */
export const LETTER = 3;
export const DIGIT = 4;
/** Part of the character before it: an accent, a vowel sign, a skin tone. */
export const MARK = 5;
/** Takes no room and means nothing here: a soft hyphen, a joiner, a direction mark, a byte order mark. */
export const INVISIBLE = 6;
export const SPACE = 7;
/** A character of a script whose words cannot be found from spaces. Each is a token. */
export const UNSPACED = 8;
export const EMOJI = 9;
/** Half of a flag. */
export const REGION = 10;
export const SYMBOL = 11;

// An entry packs all that is known of a code point: its kind, whether it needs NFKC in context, and its folded form.
const KIND_MASK = 0xf;
const COMPOSES = 0x10;
const FOLDED_SHIFT = 5;

// Filled on first sight of each character, so that start-up pays nothing for Unicode.
const entries = new Int32Array(0x20000);

const KIND_PATTERNS: readonly (readonly [number, RegExp])[] = [
  [SPACE, /[\p{White_Space}\p{Cc}\u200b]/u],
  [INVISIBLE, /\p{Cf}/u],
  [MARK, /[\p{M}\p{Emoji_Modifier}]|[\u1160-\u11ff]|[\uff9e\uff9f]/u],
  [DIGIT, /\p{Nd}/u],
  [
    UNSPACED,
    /(?=[\p{L}\p{Nl}])[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u,
  ],
  [UPPER, /[\p{Lu}\p{Lt}]/u],
  [LOWER, /\p{Ll}/u],
  [LETTER, /[\p{L}\p{Nl}]/u],
  [REGION, /\p{Regional_Indicator}/u],
  [EMOJI, /\p{Extended_Pictographic}/u],
];

/** Spellings that writers treat as the same character. The first of each group stands for the rest. */
const LOOKALIKES = ["'‘’‚‛ʼ`´", '"“”„‟«»', "-‐‑‒–—―−", "её", "σς"];

/** Variation selectors, and accents that did not compose with their letter, such as Russian stress marks. */
const IGNORED_MARKS = /[\u0300-\u036f]|[\ufe00-\ufe0f]/;

function asciiKind(code: number): number {
  if (code >= 97 && code <= 122) return LOWER;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code === 95) return LETTER;
  return code <= 32 || code === 127 ? SPACE : SYMBOL;
}

/** Compiling the patterns takes some 4 ms, so the usual letters and punctuation of Latin and Cyrillic go without them. */
function kindOfCharacter(code: number, char: string): number {
  if (code < 128) return asciiKind(code);
  if ((code >= 0x2010 && code <= 0x2027) || char === "«" || char === "»") return SYMBOL;
  if (code < 0x250 || (code >= 0x400 && code < 0x530)) {
    if (char.toLowerCase() !== char) return UPPER;
    if (char.toUpperCase() !== char) return LOWER;
  }
  return KIND_PATTERNS.find(([, pattern]) => pattern.test(char))?.[0] ?? SYMBOL;
}

function describe(code: number): number {
  const char = String.fromCodePoint(code);
  const kind = kindOfCharacter(code, char);
  const lookalike = (of: string): string | undefined => LOOKALIKES.find((group) => group.includes(of))?.[0];
  const [plain, ...rest] = lookalike(char) ?? char.normalize("NFKC");
  const [lower] = plain.toLowerCase();
  const ignored = kind === INVISIBLE || IGNORED_MARKS.test(char);
  const folded = ignored ? 0 : ((lookalike(lower) ?? lower).codePointAt(0) as number);
  entries[code] = kind | (kind === MARK || rest.length > 0 ? COMPOSES : 0) | (folded << FOLDED_SHIFT);
  return entries[code];
}

/** The packed entry of a code point. Read it with `kindOf`, `foldedOf` and `composes`. */
export function entryOf(code: number): number {
  if (code < entries.length) return entries[code] || describe(code);
  // Planes 2 and 3 hold only ideographs, and plane 14 only tags and variation selectors.
  if (code < 0x40000) return UNSPACED | (code << FOLDED_SHIFT);
  return code >> 16 === 14 ? MARK : SYMBOL | (code << FOLDED_SHIFT);
}

export const kindOf = (entry: number): number => entry & KIND_MASK;

/** The code point without case, width or typographic style; 0 if it is ignored. */
export const foldedOf = (entry: number): number => entry >> FOLDED_SHIFT;

/** Whether a token that holds this character must go through NFKC before it is folded. */
export const composes = (entry: number): boolean => (entry & COMPOSES) !== 0;

/** The entry of the character at a UTF-16 offset. Beyond either end of the text there is only space. */
export const entryAt = (text: string, offset: number): number =>
  offset >= 0 && offset < text.length ? entryOf(text.codePointAt(offset) as number) : SPACE;

export const kindAt = (text: string, offset: number): number => kindOf(entryAt(text, offset));

/** The offset of the character after the one at `offset`. */
export const next = (text: string, offset: number): number =>
  offset + ((text.codePointAt(offset) as number) > 0xffff ? 2 : 1);

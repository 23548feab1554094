import { SpanletError } from "../errors.ts";

/** The value behind each numbered placeholder, such as `{"[PER_1]": "Anna Berg"}`. */
export type Mapping = Readonly<Record<string, string>>;

export interface RestoreOptions {
  /** Changes each value before it is written, so that it can be escaped for the HTML or the JSON around it. */
  readonly escape?: (value: string) => string;
}

/** A placeholder's name is its label, cut to this length, and a number. */
export const LONGEST_LABEL = 48;
const NAME = `[\\p{L}\\p{N}_]{1,${LONGEST_LABEL}}_\\d{1,9}`;

/** `[PER_1]`; the same in quotes, which stands for a JSON number; and `x-PER_1-`, which stands in the name of a tag. */
export const PLACEHOLDER: RegExp = new RegExp(`"\\[${NAME}\\]"|\\[${NAME}\\]|x-${NAME}-`, "gu");

const WHOLE_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER.source})$`, "u");

/** Refuses what is not a mapping, since its values would otherwise be neither hidden nor restored. */
export function checkMapping(mapping: Mapping): void {
  const advice = 'Pass the "mapping" of an earlier result as it is, such as {"[PER_1]": "Anna Berg"}.';
  if (Object.prototype.toString.call(mapping) !== "[object Object]") {
    throw new SpanletError(`The mapping is not a plain object. ${advice}`);
  }
  for (const [key, value] of Object.entries(mapping)) {
    if (WHOLE_PLACEHOLDER.test(key) && typeof value === "string") continue;
    throw new SpanletError(`The mapping has an entry that is not a placeholder with a string. ${advice}`);
  }
}

/** The placeholders in a text that the mapping has, each with its offset. */
function placeholdersIn(text: string, mapping: Mapping): [placeholder: string, start: number][] {
  const found: [string, number][] = [];
  PLACEHOLDER.lastIndex = 0;
  for (let match = PLACEHOLDER.exec(text); match; match = PLACEHOLDER.exec(text)) {
    if (Object.hasOwn(mapping, match[0])) found.push([match[0], match.index]);
    // It may be one without its quotes.
    else PLACEHOLDER.lastIndex = match.index + 1;
  }
  return found;
}

function replaced(text: string, mapping: Mapping, { escape: write = (value) => value }: RestoreOptions): string {
  let restored = "";
  let copied = 0;
  for (const [placeholder, start] of placeholdersIn(text, mapping)) {
    restored += text.slice(copied, start) + write(mapping[placeholder]);
    copied = start + placeholder.length;
  }
  return restored + text.slice(copied);
}

/**
 * Puts the values back in place of numbered placeholders. One that the mapping lacks is left as it is.
 *
 * ```ts
 * restore("Dear [PER_1]", { "[PER_1]": "Anna Berg" }); // Dear Anna Berg
 * ```
 */
export function restore(text: string, mapping: Mapping, options: RestoreOptions = {}): string {
  if (typeof text !== "string") throw new SpanletError("restore takes a string. For a stream, use restoreStream.");
  checkMapping(mapping);
  return replaced(text, mapping, options);
}

/** Restores a text that arrives in pieces, which may cut a placeholder anywhere. */
export class Restorer {
  /** Every beginning of a placeholder in the mapping. */
  private readonly beginnings = new Set<string>();
  private longest = 0;
  private held = "";

  constructor(
    private readonly mapping: Mapping,
    private readonly options: RestoreOptions = {},
  ) {
    checkMapping(mapping);
    for (const key of Object.keys(mapping)) {
      this.longest = Math.max(this.longest, key.length);
      for (let length = 1; length < key.length; length++) this.beginnings.add(key.slice(0, length));
    }
  }

  /** The restored text so far. It holds back only an end that could be the beginning of a placeholder. */
  push(piece: string): string {
    const text = this.held + piece;
    let cut = Math.max(0, text.length - this.longest);
    // The quote that closes one placeholder does not begin another.
    for (const [placeholder, start] of placeholdersIn(text, this.mapping)) {
      if (placeholder[0] === '"') cut = Math.max(cut, start + placeholder.length);
    }
    while (cut < text.length && !this.beginnings.has(text.slice(cut))) cut++;
    this.held = text.slice(cut);
    return replaced(text.slice(0, cut), this.mapping, this.options);
  }

  /** What was held back, once the text has ended. */
  flush(): string {
    const { held } = this;
    this.held = "";
    return replaced(held, this.mapping, this.options);
  }
}

/**
 * Restores a stream of strings, or of bytes in UTF-8, and writes the kind that it reads.
 *
 * ```ts
 * return new Response(reply.body.pipeThrough(restoreStream(mapping)));
 * ```
 */
export function restoreStream<Chunk extends string | Uint8Array = Uint8Array>(
  mapping: Mapping,
  options: RestoreOptions = {},
): TransformStream<Chunk, Chunk> {
  const restorer = new Restorer(mapping, options);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const encoder = new TextEncoder();
  let readsBytes = false;
  function send(text: string, controller: TransformStreamDefaultController<Chunk>): void {
    if (text !== "") controller.enqueue((readsBytes ? encoder.encode(text) : text) as Chunk);
  }
  return new TransformStream({
    transform(chunk, controller) {
      readsBytes = typeof chunk !== "string";
      send(restorer.push(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true })), controller);
    },
    flush: (controller) => send(restorer.push(decoder.decode()) + restorer.flush(), controller),
  });
}

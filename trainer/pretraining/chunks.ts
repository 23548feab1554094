// Raw text is copied into the cache in chunks, so that no later step holds more than a few of them in memory.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import { hashOf } from "../../shared/hashing/hash.ts";
import { Random } from "../../shared/random.ts";
import { plainText } from "../../shared/text/markup.ts";
import type { DataOptions } from "../data/options.ts";
import { readWhole, writeWhole, writing } from "../system/files.ts";
import { streamTexts } from "./texts.ts";

/** A chunk ends with the text that brings it to this many characters, or with its file. */
const CHUNK_LENGTH = 50_000;

/** A longer text is cut, at a space if it has one, so that no chunk is far over its length. */
const SLICE = /.{1,10000}(?=\s|$)|.{1,10000}/gsu;

/** Without `--dev`, one text in this many is held out, until there is a chunk of them. */
const HELD_OUT = 16;

/** Some texts on disk. A teacher's answers to them are filed under the same name. */
export interface Chunk {
  /** A digest of its texts. */
  readonly name: string;
  readonly path: string;
  /** In characters. */
  readonly length: number;
}

export const digestOf = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex").slice(0, 16);

export const readChunk = async ({ path }: Chunk): Promise<string[]> => JSON.parse(String(await readWhole(path)));

/** At most `most` of the chunks, drawn at random. */
export const someOf = (chunks: readonly Chunk[], most: number): Chunk[] =>
  new Random("axes").shuffled(chunks).slice(0, most);

class ChunkWriter {
  readonly chunks: Chunk[] = [];
  private texts: string[] = [];
  private length = 0;

  constructor(private readonly folder: string) {
    writing(folder, () => mkdirSync(folder, { recursive: true }));
  }

  async add(text: string): Promise<void> {
    this.texts.push(text);
    this.length += text.length;
    if (this.length >= CHUNK_LENGTH) await this.flush();
  }

  async flush(): Promise<Chunk[]> {
    if (this.length === 0) return this.chunks;
    const content = JSON.stringify(this.texts);
    const name = digestOf(content);
    const path = join(this.folder, `${name}.json`);
    if (!existsSync(path)) await writeWhole(path, content);
    this.chunks.push({ name, path, length: this.length });
    this.texts = [];
    this.length = 0;
    return this.chunks;
  }
}

/**
 * Copies the texts of some sources, without their markup, into chunks. Each file begins a new chunk, so adding a file
 * leaves the others' chunks and answers valid.
 */
export async function writeChunks(
  sources: readonly string[],
  options: DataOptions,
  cache: string,
  holdOut = false,
): Promise<{ chunks: Chunk[]; heldOut: Chunk[] }> {
  const [kept, held] = [0, 1].map(() => new ChunkWriter(join(cache, "texts")));
  for await (const file of streamTexts(sources, options)) {
    for await (const source of file) {
      for (const [text] of plainText(source).text.matchAll(SLICE)) {
        if (!/[\p{L}\p{N}]/u.test(text)) continue;
        const isHeld = holdOut && held.chunks.length === 0 && hashOf(0, Buffer.from(text)) % HELD_OUT === 0;
        await (isHeld ? held : kept).add(text);
      }
    }
    await kept.flush();
  }
  const heldOut = await held.flush();
  if (sources.length > 0 && (kept.chunks.length === 0 || (holdOut && heldOut.length === 0))) {
    throw new SpanletError(`${sources.join(", ")} holds too little text. Give at least a few hundred lines.`);
  }
  return { chunks: kept.chunks, heldOut };
}

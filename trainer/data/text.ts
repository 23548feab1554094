import { createReadStream } from "node:fs";
import { createRequire } from "node:module";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { SpanletError } from "../../shared/errors.ts";
import { noteInput } from "../system/file-guard.ts";
import { fileError } from "../system/files.ts";

export interface TextOptions {
  /** A WHATWG label, such as `windows-1251`. A byte order mark overrides it. */
  readonly encoding?: string;
}

/** The path that stands for standard input. */
export const STANDARD_INPUT = "-";

/** The most bytes, once unpacked, of a file that is held whole. V8's longest string is only a little longer. */
const LARGEST_FILE = 500_000_000;

const CHUNK_BYTES = 1 << 18;

/** `train.tsv.xz` is `train.tsv`. */
export const unpackedName = (path: string): string => path.replace(/\.(gz|xz)$/i, "");

function unpack(path: string): AsyncIterable<Uint8Array> {
  if (path === STANDARD_INPUT) return process.stdin;
  noteInput(path);
  const open = (): Readable => createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // A failure reaches the caller through the last stream, so the callback has nothing to do.
  if (/\.gz$/i.test(path)) return pipeline(open(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  if (!/\.xz$/i.test(path)) return open();
  const { XzReadableStream } = createRequire(import.meta.url)("xz-decompress") as typeof import("xz-decompress");
  return new XzReadableStream(Readable.toWeb(open()) as ReadableStream) as unknown as AsyncIterable<Uint8Array>;
}

/** Refuses a file that holds more bytes than the limit, or states that it does. */
export function refuseLarge(path: string, bytes: number, limit = LARGEST_FILE): void {
  if (bytes <= limit) return;
  throw new SpanletError(
    `${path} holds over ${limit / 1e6} MB once unpacked, the most for one file. Cut it into parts.`,
  );
}

export async function* readBytes(path: string, limit = LARGEST_FILE): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    for await (const bytes of unpack(path)) {
      size += bytes.length;
      refuseLarge(path, size, limit);
      yield bytes;
    }
  } catch (error) {
    const known = fileError(error, "read", path);
    if (known instanceof SpanletError || unpackedName(path) === path) throw known;
    throw new SpanletError(`Cannot unpack ${path}: ${(error as Error).message}. Copy or download it again.`);
  }
}

/** The text of a file, unpacked and decoded, in pieces as they arrive. */
export async function* streamText(
  path: string,
  { encoding }: TextOptions = {},
  limit = Infinity,
): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  try {
    for await (const bytes of readBytes(path, limit)) {
      decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true });
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder?.decode() ?? "";
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    const cause = decoder ? `${path} is not ${decoder.encoding} text` : `${path}: --encoding ${encoding} is not known`;
    const fix = "If it is text, name its encoding, as in --encoding windows-1252, windows-1251 or shift_jis.";
    throw new SpanletError(`${cause}. ${fix} If it is an archive, unpack it.`);
  }
}

/** A file and all its text. */
export interface TextFile {
  readonly path: string;
  readonly text: string;
}

/** Reads a whole file. One past the limit is refused before any of it is parsed. */
export async function readTextFile(path: string, options?: TextOptions, limit = LARGEST_FILE): Promise<TextFile> {
  const pieces: string[] = [];
  for await (const piece of streamText(path, options, limit)) pieces.push(piece);
  return { path, text: pieces.join("") };
}

import { appendFileSync, existsSync, readFileSync, type Stats, statSync, truncateSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import { SpanletError } from "../../shared/errors.ts";
import { noteInput } from "./file-guard.ts";
import { StagedFile } from "./staged-file.ts";
import { cleanUpOnSignals } from "./temporary-files.ts";

type Content = string | Uint8Array;

/** Turns a failure of the file system into a message for the user. Any other error is returned as it is. */
export function fileError(error: unknown, verb: "read" | "write", path: string): unknown {
  const { errno, syscall } = error as NodeJS.ErrnoException;
  if (errno === undefined || syscall === undefined) return error;
  return new SpanletError(`Cannot ${verb} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? errno}.`);
}

/** Runs one step of writing `path`, and turns its failure into a message for the user. */
export function writing<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw fileError(error, "write", path);
  }
}

/** The most bytes that Node reads as one file, and that protobuf allows a message. */
export const LARGEST_READ = 2 ** 31 - 1;

export async function readWhole(path: string): Promise<Buffer> {
  noteInput(path);
  try {
    // The asynchronous call reads in small pieces, which takes several times as long for a model.
    return readFileSync(path);
  } catch (error) {
    throw fileError(error, "read", path);
  }
}

/** Writes content beside `path`, ready to be committed. */
export function stage(path: string, content: Content, like?: Stats): StagedFile {
  const file = writing(path, () => new StagedFile(path, like));
  try {
    file.write(content);
    file.close();
    return file;
  } catch (error) {
    file.discard();
    throw fileError(error, "write", path);
  }
}

/** As `stage`, for content that comes in pieces. */
export async function stageStream(
  path: string,
  pieces: Iterable<Content> | AsyncIterable<Content>,
): Promise<StagedFile> {
  const release = cleanUpOnSignals();
  let file: StagedFile | undefined;
  try {
    file = new StagedFile(path);
    for await (const piece of pieces) {
      file.write(piece);
      // Signals are only seen between turns of the event loop.
      await setImmediate();
    }
    file.close();
    return file;
  } catch (error) {
    file?.discard();
    throw fileError(error, "write", path);
  } finally {
    release();
  }
}

/** Puts staged files in their places. They are all written by now, so a full disk cannot leave old and new mixed. */
export function commit(files: readonly StagedFile[]): void {
  try {
    for (const file of files) writing(file.path, () => file.commit());
  } finally {
    for (const file of files) file.discard();
  }
}

/** Writes a file, and its folder. Whatever happens, `path` holds either its old content or all of the new. */
export const writeWhole = async (path: string, content: Content): Promise<void> => commit([stage(path, content)]);

/** Adds to the end of a file. If not all of the content fits, the file is cut back to what it held. */
export function appendWhole(path: string, content: Content): void {
  writing(path, () => {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    try {
      appendFileSync(path, content);
    } catch (error) {
      if (existsSync(path)) truncateSync(path, size);
      throw error;
    }
  });
}

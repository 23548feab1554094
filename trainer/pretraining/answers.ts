// A teacher's answers on disk: a file for each chunk of text, with int8 vectors by character offset. They outlive a change
// of tokenizer, and a run that is stopped loses at most one chunk's.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { sum } from "d3-array";
import { SpanletError } from "../../shared/errors.ts";
import { checksumHolds } from "../../shared/file/checksum.ts";
import { readVersioned } from "../../shared/file/model-file.ts";
import { readOnnx } from "../../shared/onnx/reader.ts";
import { floatsOf, int8sOf, store, type Tensors } from "../../shared/onnx/tensor.ts";
import type { TrainingExample } from "../corpus/dataset.ts";
import { quantised } from "../export/int8.ts";
import { writeOnnx } from "../export/onnx-writer.ts";
import { readWhole, writeWhole, writing } from "../system/files.ts";
import { inBatches, type Reporter } from "../system/progress.ts";
import { whole } from "../system/terminal.ts";
import { type Axes, coordinatesOf, fitAxes, halfWhitening } from "./axes.ts";
import { type Chunk, digestOf, readChunk, someOf } from "./chunks.ts";
import type { Teacher } from "./teacher.ts";

const FORMAT = 1;
const KEY = "spanlet.answers";

/** The axes are found from this many characters of text, taken evenly from up to this many chunks. */
const SAMPLE = { token: 80_000, sentence: 400_000, chunks: 64 };

const save = (path: string, tensors: Tensors): Promise<void> =>
  writeWhole(path, writeOnnx({ tensors, nodes: [], inputs: [], outputs: [] }, KEY, { format: FORMAT }));

async function load(path: string): Promise<Tensors> {
  const file = readOnnx(await readWhole(path), path);
  readVersioned(file, KEY, FORMAT, path);
  if (checksumHolds(file, KEY, crc32)) return file.tensors;
  throw new SpanletError(`${path} is damaged. Delete it, and the teacher is asked again.`);
}

async function sampleOf(chunks: readonly Chunk[], length: number): Promise<string[]> {
  const chosen = someOf(chunks, SAMPLE.chunks);
  const share = length / sum(chosen, (chunk) => chunk.length);
  const texts: string[] = [];
  for (const chunk of chosen) {
    let wanted = share * chunk.length;
    for (const text of await readChunk(chunk)) {
      if (wanted > 0) texts.push(text.slice(0, length / 10));
      wanted -= text.length;
    }
  }
  return texts;
}

export class AnswerCache {
  /** Changes with the teacher and with the axes. */
  readonly identity: string;
  private readonly suffix: string;

  private constructor(
    readonly teacher: Teacher,
    readonly axes: Axes,
    private readonly folder: string,
  ) {
    this.suffix = digestOf(axes.directions.bytes).slice(0, 8);
    this.identity = teacher.identity + this.suffix;
  }

  /** Without the `given` axes of a base, it finds them from a sample of `chunks`, once for each teacher. */
  static async open(teacher: Teacher, cache: string, chunks: readonly Chunk[], given?: Axes): Promise<AnswerCache> {
    const folder = join(cache, `${teacher.unit}s-${teacher.identity}`);
    writing(folder, () => mkdirSync(folder, { recursive: true }));
    const path = join(folder, "axes");
    if (!given && !existsSync(path)) {
      const { rows } = await teacher.ask(await sampleOf(chunks, SAMPLE[teacher.unit]));
      await save(path, await fitAxes(rows));
    }
    return new AnswerCache(teacher, given ?? (await load(path)), folder);
  }

  /** Asks the teacher about the chunks that it has not yet answered. */
  async fill(chunks: readonly Chunk[], reporter: Reporter): Promise<void> {
    const { teacher, axes, folder } = this;
    const missing = chunks.filter((chunk) => !existsSync(this.pathOf(chunk)));
    const known = chunks.length - missing.length;
    const lengthOf = (some: readonly Chunk[]): string => whole(sum(some, ({ length }) => length));
    reporter.log(
      `asking ${teacher.transformer.name} about the ${teacher.unit}s of ${lengthOf(missing)} characters` +
        `${known > 0 ? `; ${whole(known)} of ${whole(chunks.length)} chunks are already` : ","} in ${folder}`,
    );
    const describe = (done: number): string => `answered ${whole(done)} of ${whole(missing.length)} chunks`;
    await inBatches(missing, 1, reporter, describe, async ([chunk]) => {
      const { ranges, rows } = await teacher.ask(await readChunk(chunk));
      const { values, width } = coordinatesOf(rows, axes);
      await save(this.pathOf(chunk), {
        ranges: store("uint32", ranges, [rows.length, 3]),
        ...quantised({ name: "values", shape: [rows.length, width], channels: 1 }, values),
      });
    });
  }

  /** A chunk's texts, or for a sentence teacher their sentences, with the first `width` coordinates, half whitened. */
  async read(chunk: Chunk, width: number): Promise<TrainingExample[]> {
    const [texts, tensors] = await Promise.all([readChunk(chunk), load(this.pathOf(chunk))]);
    const { unit } = this.teacher;
    const ranges = new Uint32Array(new Uint8Array(tensors.ranges.bytes).buffer);
    const [values, [count, stride]] = [int8sOf(tensors.values), tensors.values.shape];
    const steps = floatsOf(tensors["values.scale"]);
    const scales = halfWhitening(this.axes, width).map((factor, axis) => factor * steps[axis]);
    const examples: TrainingExample[] = [];
    for (let from = 0, to = 1; from < count; from = to++) {
      const [index, start, end] = ranges.subarray(3 * from);
      while (unit === "token" && ranges[3 * to] === index) to++;
      const starts = Array.from({ length: to - from }, (_, i) => ranges[3 * (from + i) + 1]);
      examples.push({
        text: unit === "token" ? texts[index] : texts[index].slice(start, end),
        origin: { file: chunk.path, line: index + 1 },
        vectors: { unit, starts, values: values.subarray(from * stride, to * stride), stride, scales },
      });
    }
    return examples;
  }

  private pathOf({ name }: Chunk): string {
    return join(this.folder, `${name}-${this.suffix}`);
  }
}

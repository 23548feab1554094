import { SpanletError } from "../../errors.ts";
import { largest } from "../../kernels/largest.ts";
import { softmax } from "../../kernels/softmax.ts";
import type { Fill, GenerateOptions, MaskFiller } from "../../model.ts";
import { WINDOW } from "../../text/windows.ts";
import { within } from "./options.ts";
import type { LanguageRuntime } from "./runtime.ts";
import { NEGLIGIBLE } from "./sampling.ts";
import { cut, LINE_END } from "./units.ts";
import { UNKNOWN } from "./vocabulary.ts";

export const MASK = "[MASK]";

const MOST_FILLS = 1000;

/** Each token's probability between two texts, from up to a window of each. */
async function between(
  { logits, encoder, unit, vocabulary }: LanguageRuntime,
  before: string,
  after: string,
): Promise<Float32Array> {
  const [left, right] = [cut(LINE_END + before, unit), cut(after, unit)];
  const end = left.tokens.starts.length;
  const windows = [{ source: left, from: Math.max(0, end - WINDOW), to: end }];
  const length = end - windows[0].from;
  const reads = [(length - 1) * encoder.directions];
  if (encoder.directions === 2 && right.tokens.starts.length > 0) {
    windows.push({ source: right, from: 0, to: Math.min(WINDOW, right.tokens.starts.length) });
    reads.push(length * 2 + 1);
  }
  const both = await logits(windows, { reads: Int32Array.from(reads) });
  const scores = both.slice(0, vocabulary.size);
  // If the two sides are independent given the word, p(word | both) goes as p(word | left) p(word | right) / p(word).
  for (let id = 0; id < both.length - scores.length; id++)
    scores[id] += both[scores.length + id] - vocabulary.priors[id];
  scores[UNKNOWN] = scores[vocabulary.idOf(LINE_END)] = Number.NEGATIVE_INFINITY;
  softmax(scores);
  return scores;
}

export function sidesOf(text: string): string[] {
  const sides = text.split(MASK, 3);
  if (sides.length === 2) return sides;
  throw new SpanletError(`The text has ${sides.length > 2 ? "more than one" : "no"} ${MASK}. Give it exactly one.`);
}

export const fillCount = (topK = 5): number => within("topK", topK, 1, MOST_FILLS, true);

export function unknownTarget(target: string): never {
  throw new SpanletError(`The target ${JSON.stringify(target)} is not in the model's vocabulary. Leave it out.`);
}

export const fillOf = (id: number, text: string, score: number): Fill & { id: number } => ({
  id,
  text,
  score: Number(score.toPrecision(4)),
});

/** The fills as `predict` gives them. */
export async function predictFills(
  model: Pick<MaskFiller, "fillMask">,
  text: string,
  options?: GenerateOptions,
): Promise<{ fills: Fill[] }> {
  return { fills: (await model.fillMask(text, options)).map(({ text, score }) => ({ text, score })) };
}

export async function fillMask(
  runtime: LanguageRuntime,
  text: string,
  { topK, targets }: GenerateOptions,
): Promise<(Fill & { id: number })[]> {
  const { vocabulary } = runtime;
  const sides = sidesOf(text);
  const count = fillCount(topK);
  for (const target of targets ?? []) if (vocabulary.idOf(target) === UNKNOWN) unknownTarget(target);

  const scores = await between(runtime, sides[0], sides[1]);
  const wanted = targets?.length ? [...new Set(targets.map((target) => vocabulary.idOf(target)))] : undefined;
  const ids = wanted?.sort((a, b) => scores[b] - scores[a]).slice(0, count) ?? largest(scores, count, NEGLIGIBLE);
  return ids.map((id) => fillOf(id, vocabulary.textOf(id), scores[id]));
}

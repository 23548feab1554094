import { SpanletError } from "../errors.ts";
import type { Perplexity } from "../model.ts";
import { softmax } from "../softmax.ts";
import { batchOf, runsOf, windowsOf } from "../windows.ts";
import type { Reader } from "./reader.ts";
import { cut, streamOf } from "./units.ts";
import { UNKNOWN } from "./vocabulary.ts";

/** Each token is predicted from at least this many before it. */
const CONTEXT = 32;

/** Exact: every prediction is a softmax over the whole vocabulary. */
export async function perplexity(
  { network, featurizer, encoder, unit, vocabulary }: Reader,
  lines: readonly string[],
): Promise<Perplexity> {
  const source = cut(streamOf(lines), unit);
  const tokens = source.tokens.starts.length - 1;
  if (tokens === 0) throw new SpanletError("There is no text to measure perplexity on.");
  let loss = 0;
  let unknown = 0;
  for (const run of runsOf(windowsOf(source, 0, tokens, CONTEXT))) {
    const reads: number[] = [];
    const answers: number[] = [];
    let offset = 0;
    for (const { from, to, first, last } of run) {
      for (let token = first; token < last; token++) {
        reads.push((offset + token - from) * encoder.directions);
        answers.push(vocabulary.idAt(source, token + 1));
      }
      offset += to - from;
    }
    const scores = await network.run({ ...batchOf(run, featurizer), reads: Int32Array.from(reads) });
    answers.forEach((answer, i) => {
      const row = scores.subarray(i * vocabulary.size, (i + 1) * vocabulary.size);
      loss -= row[answer] - softmax(row);
      if (answer === UNKNOWN) unknown++;
    });
  }
  return { perplexity: Math.exp(loss / tokens), tokens, unknown: unknown / tokens };
}

import { SpanletError } from "../../shared/errors.ts";
import type { Settled } from "../../shared/heads/language/options.ts";
import { Writer } from "../../shared/heads/language/writer.ts";
import type { Piece } from "../../shared/model.ts";
import { Random } from "../../shared/random.ts";
import type { GenerationConfig } from "./config.ts";
import type { Decoding } from "./decoding.ts";
import type { Pretrained } from "./pretrained.ts";
import { beamSearch, type Choice, type Constraints, endsOf, sampled } from "./search.ts";

/** Whether a piece has a space before it depends on no more pieces than this. */
const CONTEXT = 4;

/** What a byte-level vocabulary gives for a character of which it has only some bytes so far. */
const UNFINISHED = "\ufffd";

/** Turns choices into text as they come, and ends at a stop string, the model's own end, or the length. */
async function* spelt(
  { decode }: Pretrained,
  choices: AsyncIterable<Choice> | Iterable<Choice>,
  constraints: Constraints & Settled,
  sample: number,
): AsyncGenerator<Piece> {
  const writer = new Writer("", 0, constraints.stop, false);
  let shown = constraints.prompt.slice(-CONTEXT);
  let waiting: number[] = [];
  let count = 0;
  for await (const { id, logProbability } of choices) {
    const special = endsOf(constraints).includes(id);
    const isLast = ++count === constraints.maxTokens || special;
    if (!special) waiting.push(id);
    const added = decode([...shown, ...waiting]).slice(decode(shown).length);
    let text = "";
    if (isLast || (added !== "" && !added.endsWith(UNFINISHED))) {
      text = writer.add(added.replace(/\ufffd$/, ""), 0);
      [shown, waiting] = [[...shown.slice(-CONTEXT), ...waiting], []];
    }
    if (isLast || writer.stopped) {
      const finish = special || writer.stopped ? "stop" : "length";
      const ending = { finish, promptTokens: constraints.prompt.length, ...(special && { special }) } as const;
      return yield { sample, id, text: text + writer.rest(), logProbability, ...ending };
    }
    yield { sample, id, text, logProbability };
  }
}

/** Each sample in turn, from a decoder that has read `prompt`. Beam search gives nothing until it has ended. */
export async function* write(
  pretrained: Pretrained,
  start: Decoding,
  prompt: readonly number[],
  config: GenerationConfig,
  options: Settled,
): AsyncGenerator<Piece> {
  const { beams, samples, seed } = options;
  const constraints = { ...config, ...options, prompt };
  if (beams > 1 && samples > beams) {
    throw new SpanletError(`${beams} beams cannot give ${samples} samples. Ask for as many beams, or fewer samples.`);
  }
  const found = beams > 1 ? await beamSearch(start, constraints, beams) : undefined;
  for (let sample = 0; sample < samples; sample++) {
    // A forced piece can leave fewer texts than beams.
    const choices = found
      ? found[sample % found.length]
      : sampled(start, constraints, options, new Random(seed, sample));
    yield* spelt(pretrained, choices, constraints, sample);
  }
}

import { SpanletError } from "../../shared/errors.ts";
import { exportAdvice } from "./layout.ts";
import type { Tensor } from "./library.ts";
import type { Pretrained } from "./pretrained.ts";

type Tensors = Record<string, Tensor>;

/** Where a decoder stands in one or more sequences of one length. It never changes, so samples can share a prompt's. */
export interface Decoding {
  /** The scores of what follows a piece that was just read, by default the last. The caller may change them. */
  scores(row: number, place?: number): Float32Array;
  /** Reads on: row `i` of `pieces` follows the sequence `parents[i]`. */
  next(pieces: readonly (readonly number[])[], parents?: readonly number[]): Promise<Decoding>;
}

/** The most pieces of a prompt in one run, which gives each of them a score for every word. */
const RUN = 128;

/** What a decoder makes of the encoder's states. It is given once, and is the same for every sequence. */
const CROSS = /\.encoder\./;

function gathered({ Tensor }: Pretrained, tensors: Tensors, rows: readonly number[]): Tensors {
  const gather = (tensor: Tensor): Tensor => {
    const { type, data, dims } = tensor;
    if (rows.length === dims[0] && rows.every((row, i) => row === i)) return tensor;
    const size = data.length / dims[0];
    const copy = new (data.constructor as Float32ArrayConstructor)(rows.length * size);
    for (const [i, row] of rows.entries()) copy.set(data.subarray(row * size, (row + 1) * size), i * size);
    return new Tensor(type, copy, dims.with(0, rows.length));
  };
  return Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [name, gather(tensor)]));
}

/** `source` is what the encoder gave, and `past` the attention's keys and values for the `length` pieces so far. */
function decodingOf(pretrained: Pretrained, source: Tensors, past: Tensors, length: number, logits?: Tensor): Decoding {
  const { config, integers, forward } = pretrained;
  return {
    scores(row, place = -1) {
      const { data, dims } = logits as Tensor;
      const at = (row * dims[1] + (place < 0 ? dims[1] + place : place)) * dims[2];
      return data.slice(at, at + dims[2]);
    },

    async next(pieces, parents = [0]) {
      const total = length + pieces[0].length;
      const resized = parents.length !== (logits?.dims[0] ?? 1);
      const shared = resized ? gathered(pretrained, source, parents) : source;
      const { encoder_outputs, attention_mask, ...cross } = shared;
      const past_key_values = length > 0 ? { ...cross, ...gathered(pretrained, past, parents) } : undefined;
      const own = config.is_encoder_decoder
        ? { decoder_input_ids: integers(pieces), encoder_outputs, attention_mask }
        : { input_ids: integers(pieces), attention_mask: integers(pieces.map(() => new Array(total).fill(1))) };
      const outputs = await forward({ ...own, past_key_values });
      const [present, kept]: Tensors[] = [{}, { ...shared }];
      for (const [name, tensor] of Object.entries(outputs)) {
        if (!name.startsWith("present")) continue;
        const input = name.replace(/^present\./, "past_key_values.").replace(/^present/, "past");
        if (CROSS.test(name)) kept[input] ??= tensor;
        else present[input] = tensor;
      }
      return decodingOf(pretrained, kept, present, total, outputs.logits);
    },
  };
}

/** Refuses a decoder that would have to read the whole text again for each piece that it writes. */
export function requireCache({ name, config, sessions }: Pretrained): void {
  const { outputNames } = sessions.decoder_model_merged ?? sessions.model;
  if (outputNames.some((output) => output.startsWith("present"))) return;
  throw new SpanletError(`${name} was exported without its attention cache. ${exportAdvice(name, config)}`);
}

/** Reads a prompt, a part at a time, and gives the state after each part with its place and size. */
export async function* readPrompt(
  pretrained: Pretrained,
  prompt: readonly number[],
): AsyncGenerator<[Decoding, at: number, count: number]> {
  // Older exports take only one piece at a time after their first run.
  const step = pretrained.sessions.model.inputNames.includes("use_cache_branch") ? prompt.length : RUN;
  let decoding = decodingOf(pretrained, {}, {}, 0);
  for (let at = 0; at < prompt.length; at += step) {
    decoding = await decoding.next([prompt.slice(at, at + step)]);
    yield [decoding, at, Math.min(step, prompt.length - at)];
  }
}

/** Runs the encoder on `source`, and the decoder on the piece that it starts from. */
export async function readSource(pretrained: Pretrained, source: readonly number[], start: number): Promise<Decoding> {
  const { integers, sessions, Tensor } = pretrained;
  const attention_mask = integers([source.map(() => 1)]);
  // The library runs an encoder alone only inside its own `generate`, which has neither seeds nor beams.
  const inputs = { input_ids: integers([source]).ort_tensor, attention_mask: attention_mask.ort_tensor };
  const { type, data, dims } = (await sessions.model.run(inputs)).last_hidden_state;
  const encoder_outputs = new Tensor(type, data, dims);
  return decodingOf(pretrained, { encoder_outputs, attention_mask } as unknown as Tensors, {}, 0).next([[start]]);
}

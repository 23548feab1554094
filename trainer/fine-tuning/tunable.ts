import { basename, resolve } from "node:path";
import { sum } from "d3-array";
import { describeEmbeddings, type Tuning } from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import type { Window } from "../../shared/text/windows.ts";
import type { Bert } from "../export/transformer.ts";
import type { Pieces } from "../model/shard.ts";
import type { Settings } from "../settings/schema.ts";
import { runFolderOf } from "../system/run-folder.ts";
import { type Context, checksumOfBert } from "../transformers/context.ts";
import { type Transformer, transformerOf } from "../transformers/load.ts";
import { folderOf, partsOf } from "../transformers/names.ts";
import { loadBert, pretrainedOfBert } from "../transformers/pretrained.ts";
import { bertIn } from "../transformers/tuned-file.ts";
import { runEach, type Stretch, stretchCutter } from "../transformers/words.ts";
import { StateCache } from "./state-cache.ts";

const keyOf = ({ pieces }: Stretch): string => pieces.join();

function masked({ pieces, firsts }: Stretch, mask: number, hides: () => boolean): number[] {
  const result = [...pieces];
  for (const [word, first] of firsts.entries()) if (hides()) result.fill(mask, first, firsts[word + 1]);
  return result;
}

/** A pretrained encoder that is to be fine-tuned, and the input that its trained part gets. All of a run's folds share it. */
export class Tunable {
  readonly source: Context["source"];
  /** Changes when the pretrained weights do. */
  readonly identity: string;
  private readonly cut: (windows: readonly Window[]) => Stretch[];
  private readonly cache: StateCache | undefined;

  constructor(
    name: string,
    readonly bert: Bert,
    readonly tuning: Tuning,
    /** The tokenizer, and the frozen layers on onnxruntime. */
    private readonly lower: Transformer,
    folder: string,
  ) {
    this.source = { name, width: bert.shape.width, tuned: bert.shape };
    this.identity = checksumOfBert(bert);
    this.cut = stretchCutter(lower);
    this.cache = tuning.frozenLayers === undefined ? undefined : new StateCache(folder);
  }

  /** The sequences of pieces that cover some windows, with the special ones around each. */
  sequencesOf(windows: readonly Window[]): number[][] {
    return this.cut(windows).map(({ pieces }) => this.lower.frame(pieces));
  }

  /** Runs the frozen layers on what they have not read yet. */
  async fill(windows: readonly Window[]): Promise<void> {
    const { cache, lower } = this;
    if (!cache) return;
    const missing = new Map(this.cut(windows).flatMap((one) => (cache.has(keyOf(one)) ? [] : [[keyOf(one), one]])));
    await runEach(lower, [...missing.values()], "last_hidden_state", (stretch, values, width) =>
      cache.add(keyOf(stretch), values.subarray(0, lower.frame(stretch.pieces).length * width)),
    );
  }

  /** The windows must have been given to `fill`. `hides` is asked for each word whether to mask its pieces. */
  piecesOf(windows: readonly Window[], hides?: () => boolean): Pieces & { readonly ids: number[] } {
    const { shape, tensors } = this.bert;
    const stretches = this.cut(windows);
    const sequences = stretches.map((one) =>
      this.lower.frame(hides ? masked(one, this.lower.mask, hides) : one.pieces),
    );
    const ids = sequences.flat();
    const states = new Float32Array(ids.length * shape.width);
    const firsts = new Int32Array(sum(stretches, (one) => one.firsts.length));
    let at = 0;
    for (const [i, stretch] of stretches.entries()) {
      for (const [word, first] of stretch.firsts.entries()) firsts[stretch.word + word] = at + this.lower.lead + first;
      this.cache?.read(keyOf(stretch), states.subarray(at * shape.width, (at + sequences[i].length) * shape.width));
      at += sequences[i].length;
    }
    if (!this.cache) {
      const [table, into] = [tensors[describeEmbeddings(shape).words.name].bytes, new Uint8Array(states.buffer)];
      const row = 4 * shape.width;
      for (const [i, id] of ids.entries()) into.set(table.subarray(id * row, (id + 1) * row), i * row);
    }
    return { ids, states, firsts, lengths: Int32Array.from(sequences, ({ length }) => length) };
  }

  close(): void {
    this.cache?.close();
  }
}

/** The encoder that a run fine-tunes, if it does: that of `--transformer`, or the one inside the model of `--from`. */
export async function openTunable(settings: Settings, earlier: ModelFile | undefined): Promise<Tunable | undefined> {
  const { transformer, out } = settings;
  const inherited = earlier && bertIn(earlier);
  const { fineTune = inherited && "all" } = settings;
  const name = earlier?.manifest.embedder.transformer?.name ?? transformer;
  if (!fineTune || !name) return undefined;
  if (partsOf(name)[1] !== "fp32") {
    throw new SpanletError(
      `Fine-tuning needs float weights. Name ${partsOf(name)[0]}, and add :q8 to the result's name.`,
    );
  }
  const bert = inherited ?? (await loadBert(name));
  const { layers } = bert.shape;
  if (fineTune !== "all" && fineTune > layers) {
    throw new SpanletError(
      `--fine-tune cannot be ${fineTune}, since ${name} has ${layers} layers. Give at most that, or "all".`,
    );
  }
  const frozenLayers = fineTune === "all" ? undefined : layers - fineTune;
  const lower = transformerOf(
    await pretrainedOfBert(name, { ...bert, shape: { ...bert.shape, layers: frozenLayers ?? 0 } }),
  );
  // The file should not tell where its maker keeps things.
  const origin = folderOf(name) && !inherited ? basename(resolve(name)) : name;
  return new Tunable(origin, bert, { frozenLayers }, lower, runFolderOf(out));
}

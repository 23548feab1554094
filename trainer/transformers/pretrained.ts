import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { SpanletError } from "../../shared/errors.ts";
import { firstLine } from "../backends/optional.ts";
import { onnxChunks } from "../export/onnx-writer.ts";
import { type Bert, bertGraph } from "../export/transformer.ts";
import { noteInput } from "../system/file-guard.ts";
import { readBert, SAFETENSORS } from "./bert.ts";
import { cancellation } from "./cancellation.ts";
import { type Config, type GenerationConfig, readConfig } from "./config.ts";
import { cachedFolder, cachedSources } from "./hub.ts";
import { isBuiltHere, layoutOf, requireSources } from "./layout.ts";
import { type Graphs, type Library, loadLibrary, openSession, type Tensor, type Tokenizer } from "./library.ts";
import { BUILT_PRECISIONS, folderOf, isModelFile, isTransformer, partsOf } from "./names.ts";
import { TOKENIZER_FILES, tokenizerOf } from "./tokenizer.ts";
import { readTunedBert } from "./tuned-file.ts";

/** A transformer and its tokenizer, whatever its task. */
export interface Pretrained {
  readonly name: string;
  readonly config: Config;
  readonly generation: GenerationConfig;
  /** The paths of its graphs. */
  readonly weights: readonly string[];
  /** The most pieces that it reads at once, special ones included. */
  readonly positions: number;
  readonly tokenizer: Tokenizer;
  readonly sessions: Graphs["sessions"];
  readonly Tensor: Library["Tensor"];
  /** A text's pieces, without the special ones. It may stop once it has more than `enough`. */
  encode(text: string, enough?: number): number[];
  /** The text of some pieces. Special ones have none. */
  decode(pieces: readonly number[]): string;
  /** Rows of one length, as an input. */
  integers(rows: readonly (readonly number[])[]): Tensor<BigInt64Array>;
  forward(inputs: object): Promise<Record<string, Tensor>>;
}

const GENERATION = "generation_config.json";

const MOST_POSITIONS = 8192;

/** It ends before a space if it can. On a far longer word, the library is slow or overflows the stack. */
const SLICE = /.{1,4096}(?=(?<=\S) |$)|.{1,4096}/gsu;

/** The library leaves these out of a `config.json`. */
const USUAL_LABELS = { 0: "LABEL_0", 1: "LABEL_1" };

const sessionOptions = (): object => ({ intraOpNumThreads: availableParallelism() });

/** onnxruntime warns of much that is no fault. */
const ERRORS_ONLY = 3;

type Loaded = Pick<Pretrained, "name" | "config" | "generation" | "weights" | "tokenizer"> & {
  readonly graphs: Graphs;
};

function pretrainedOf(library: Library, { graphs, ...loaded }: Loaded): Pretrained {
  const { config, tokenizer } = loaded;
  const stated = config.n_positions ?? config.max_position_embeddings ?? MOST_POSITIONS;
  return {
    ...loaded,
    positions: Math.min(stated, tokenizer.model_max_length, MOST_POSITIONS),
    sessions: graphs.sessions,
    Tensor: library.Tensor,
    encode(text, enough = Number.POSITIVE_INFINITY) {
      const pieces: number[] = [];
      for (const [slice] of text.matchAll(SLICE)) {
        if (pieces.push(...tokenizer.encode(slice, { add_special_tokens: false })) > enough) break;
      }
      return pieces;
    },
    decode: (pieces) =>
      pieces.length === 0
        ? ""
        : tokenizer.decode(pieces, { skip_special_tokens: true, clean_up_tokenization_spaces: false }),
    integers: (rows) =>
      new library.Tensor("int64", BigInt64Array.from(rows.flat(), BigInt), [rows.length, rows[0].length]),
    async forward(inputs) {
      cancellation.getStore()?.throwIfAborted();
      return graphs(inputs);
    },
  };
}

/** Exports an encoder of the BERT family in memory, and opens that. A precision at the end of `name` chooses int8. */
export async function pretrainedOfBert(name: string, bert: Bert, config: Config = {}): Promise<Pretrained> {
  const [source, precision] = partsOf(name);
  if (!BUILT_PRECISIONS.includes(precision)) {
    throw new SpanletError(`${source} has no ${precision} weights. Use one of: ${source}, ${source}:q8.`);
  }
  const library = loadLibrary();
  let tokenizer: Tokenizer;
  try {
    tokenizer = tokenizerOf(library, bert.tensors);
  } catch (error) {
    throw new SpanletError(`Cannot load the tokenizer of ${source}: ${firstLine(error)}. Copy or download it again.`);
  }
  const bytes = Buffer.concat(onnxChunks(bertGraph(bert, precision !== "fp32")));
  const model = await openSession(bytes, { ...sessionOptions(), logSeverityLevel: ERRORS_ONLY });
  const run = (inputs: object): ReturnType<Graphs> =>
    model.run(
      Object.fromEntries(model.inputNames.map((one) => [one, (inputs as Record<string, Tensor>)[one].ort_tensor])),
    );
  const { width, vocabulary, positions } = bert.shape;
  return pretrainedOf(library, {
    name,
    config: { ...config, hidden_size: width, vocab_size: vocabulary, max_position_embeddings: positions },
    generation: {},
    weights: [],
    tokenizer,
    graphs: Object.assign(run, { sessions: { model } }),
  });
}

const filesIn = (folder: string): Promise<string[]> => glob(["*", "onnx/*"], { cwd: folder, expandDirectories: false });

/** As `folderOf`, but it refuses a folder that holds no transformer. */
function localFolder(name: string): string | undefined {
  if (isTransformer(name)) return folderOf(name);
  throw new SpanletError(
    `${partsOf(name)[0]} is not a folder with a config.json. Name one that is, a fine-tuned .onnx file, ` +
      "or a model on the hub as hf:OWNER/NAME.",
  );
}

/** The weights and the tokenizer of an encoder of the BERT family: from the hub, a folder or a fine-tuned model. */
export async function loadBert(name: string): Promise<Bert> {
  if (isModelFile(name)) return readTunedBert(partsOf(name)[0]);
  const folder = resolve(localFolder(name) ?? (await cachedSources(name)));
  const config = await readConfig(folder);
  requireSources(name, await filesIn(folder), config);
  return readBert(name, folder, config);
}

/** `headOf` chooses one of the library's classes, such as `AutoModelForMaskedLM`, or refuses the model. */
export async function loadPretrained(name: string, headOf: (config: Config) => string): Promise<Pretrained> {
  if (isModelFile(name)) return pretrainedOfBert(name, await loadBert(name));
  const folder = resolve(localFolder(name) ?? (await cachedFolder(name, headOf)));
  const config = { id2label: USUAL_LABELS, ...(await readConfig(folder)) };
  const head = headOf(config) as `AutoModel${string}`;
  const files = await filesIn(folder);
  if (isBuiltHere(name, files, config, head)) {
    const built = await pretrainedOfBert(name, await readBert(name, folder, config, head), config);
    return { ...built, weights: [join(folder, SAFETENSORS)] };
  }
  const { subfolder, stem, weights } = layoutOf(name, files, config);
  // The library opens these itself.
  for (const file of [...TOKENIZER_FILES, ...weights]) noteInput(join(folder, file));
  const library = loadLibrary();

  const failed = (error: unknown): never => {
    const cause = firstLine(error);
    const fix = /^Unsupported/.test(cause)
      ? "Choose a model of another family"
      : `Delete ${folder}, and export or download it again`;
    throw new SpanletError(`Cannot load ${name}: ${cause}. ${fix}.`);
  };
  const tokenizer = await library.AutoTokenizer.from_pretrained(folder, { local_files_only: true }).catch(failed);
  const graphs = await library[head]
    .from_pretrained(folder, {
      local_files_only: true,
      subfolder,
      model_file_name: stem,
      dtype: partsOf(name)[1],
      device: "cpu",
      session_options: sessionOptions(),
    })
    .catch(failed);
  const generation = { ...config, ...(files.includes(GENERATION) && (await readConfig(folder, GENERATION))) };
  const paths = weights.map((file) => join(folder, file));
  return pretrainedOf(library, { name, config, generation, weights: paths, tokenizer, graphs });
}

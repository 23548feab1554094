// The little that Spanlet uses of `@huggingface/transformers`. It is typed here, since the package is optional.

import { createRequire } from "node:module";
import { SpanletError } from "../../shared/errors.ts";
import { firstLine, locate, Unavailable } from "../backends/optional.ts";

export const PACKAGE = "@huggingface/transformers";

export interface Tensor<Data = Float32Array> {
  readonly type: string;
  readonly data: Data;
  readonly dims: number[];
  /** What onnxruntime itself takes. */
  readonly ort_tensor?: unknown;
}

interface Session {
  readonly inputNames: string[];
  readonly outputNames: string[];
  run(inputs: object): Promise<Record<string, Tensor>>;
}

export interface Tokenizer {
  (text: string, options: object): { input_ids: number[]; token_type_ids?: number[] };
  encode(text: string, options?: { add_special_tokens: boolean }): number[];
  decode(pieces: readonly number[], options: object): string;
  readonly model_max_length: number;
  readonly unk_token_id: number;
  readonly pad_token_id?: number;
  readonly mask_token_id?: number;
}

export interface Graphs {
  (inputs: object): Promise<Record<string, Tensor>>;
  /** `model` is the whole network, or the encoder of one that also has a decoder. */
  readonly sessions: Record<string, Session>;
}

interface Loader<Loaded> {
  from_pretrained(folder: string, options: object): Promise<Loaded>;
}

export interface Library {
  readonly [head: `AutoModel${string}`]: Loader<Graphs>;
  readonly AutoTokenizer: Loader<Tokenizer>;
  readonly PreTrainedTokenizer: new (definition: object, settings: object) => Tokenizer;
  readonly Tensor: new <Data>(type: string, data: Data, dims: number[]) => Tensor<Data>;
  readonly env: { logLevel: number };
  readonly LogLevel: { readonly NONE: number };
}

export function loadLibrary(): Library {
  // Its onnxruntime reads this as it starts.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    const library: Library = createRequire(import.meta.url)(locate(PACKAGE, "transformers"));
    // When a run fails it would print the input, which is someone's text.
    library.env.logLevel = library.LogLevel.NONE;
    return library;
  } catch (error) {
    const cause = error instanceof Unavailable ? "is not installed" : `does not start (${firstLine(error)})`;
    throw new SpanletError(`A transformer needs ${PACKAGE}, which ${cause}. Run "npx spanlet setup-transformers".`);
  }
}

/** Opens a graph on the onnxruntime that comes with the library, which must have been loaded. */
export function openSession(bytes: Uint8Array, options: object): Promise<Session> {
  const { InferenceSession } = createRequire(locate(PACKAGE, "transformers"))("onnxruntime-node");
  return InferenceSession.create(bytes, options);
}

// Reads an encoder of the BERT family from Hugging Face's files, into the one network that all of the family are.

import { statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import * as z from "zod";
import {
  describeBlocks,
  describeEmbeddings,
  type NormSpec,
  parametersOfBlock,
  type TransformerShape,
} from "../../shared/encoder/transformer.ts";
import { SpanletError } from "../../shared/errors.ts";
import type { Dense, Parameter } from "../../shared/network/parameter.ts";
import { type StoredTensor, sizeOf, store } from "../../shared/onnx/tensor.ts";
import { type Bert, describeTaskHead } from "../export/transformer.ts";
import { LARGEST_READ, readWhole } from "../system/files.ts";
import type { Config } from "./config.ts";
import { readSafetensors, type SafeTensor } from "./safetensors.ts";
import { readTokenizer } from "./tokenizer.ts";

export const SAFETENSORS = "model.safetensors";

/** The bytes that a file needs beside the encoder's weights: for the tokenizer and the heads. */
const ROOM_FOR_HEADS = 5e7;

const count = z.int().min(1);
const width = count.multipleOf(4);

const familySchema = z
  .object({
    model_type: z.enum(["bert", "roberta", "xlm-roberta", "camembert"]),
    hidden_act: z.literal("gelu").optional(),
    position_embedding_type: z.literal("absolute").optional(),
    is_decoder: z.literal(false).optional(),
    num_hidden_layers: count.max(256),
    hidden_size: width,
    num_attention_heads: count,
    intermediate_size: width,
    max_position_embeddings: z.int().min(8),
    vocab_size: count,
    pad_token_id: z.int().min(0).default(1),
    layer_norm_eps: z.number().positive().default(1e-12),
  })
  .refine((config) => config.hidden_size % config.num_attention_heads === 0, { path: ["num_attention_heads"] });

export const isBertFamily = (config: Config): boolean => familySchema.safeParse(config).success;

export function requireBertFamily(name: string, config: Config): z.output<typeof familySchema> {
  const { data, error } = familySchema.safeParse(config);
  if (data) return data;
  const key = String(error.issues[0].path[0]);
  throw new SpanletError(
    `${name} cannot be fine-tuned, since its ${key} is ${JSON.stringify(config[key as keyof Config]) ?? "not given"}. ` +
      "Choose a BERT, MiniLM, RoBERTa or XLM-RoBERTa, or leave out --fine-tune to keep it frozen.",
  );
}

/** The library's classes that can be built from safetensors. */
export const BERT_HEADS = ["AutoModel", "AutoModelForTokenClassification", "AutoModelForSequenceClassification"];

/** PyTorch's [outputs, inputs] matrices, transposed and laid side by side. */
function transposed(matrices: readonly Float32Array[], inputs: number, outputs: number): Float32Array {
  const out = new Float32Array(inputs * outputs);
  const each = outputs / matrices.length;
  matrices.forEach((values, part) => {
    // Sixteen rows at a time, so that the writes fill whole cache lines.
    for (let first = 0; first < each; first += 16) {
      const last = Math.min(each, first + 16);
      for (let input = 0, at = part * each; input < inputs; input++, at += outputs) {
        for (let row = first; row < last; row++) out[at + row] = values[row * inputs + input];
      }
    }
  });
  return out;
}

/** A model with a task puts its encoder under a prefix, and the oldest call a norm's weights gamma and beta. */
const usualName = (name: string): string =>
  name
    .replace(/^(bert|roberta)\./, "")
    .replace(/\.gamma$/, ".weight")
    .replace(/\.beta$/, ".bias");

/** Copies tensors from PyTorch's names and layouts to ours. */
class Renamer {
  readonly tensors: Record<string, StoredTensor> = {};
  private readonly found: Map<string, SafeTensor>;

  constructor(
    bytes: Uint8Array,
    private readonly path: string,
  ) {
    this.found = new Map([...readSafetensors(bytes, path)].map(([name, tensor]) => [usualName(name), tensor]));
  }

  /** A side that is undefined may be of any size. */
  read(name: string, ...shape: (number | undefined)[]): Float32Array {
    const tensor = this.found.get(name);
    if (tensor?.shape.length === shape.length && tensor.shape.every((side, i) => side === (shape[i] ?? (side || 1))))
      return tensor.values();
    const fault = tensor ? `its ${name} has the shape [${tensor.shape.join(", ")}]` : `it has no ${name}`;
    throw new SpanletError(`${this.path} does not match its config.json: ${fault}. Copy or download both again.`);
  }

  put({ name, shape }: Parameter, values: Float32Array): void {
    this.tensors[name] = store("float32", values, shape);
  }

  norm({ gain, bias }: NormSpec, from: string): void {
    this.put(gain, this.read(`${from}.LayerNorm.weight`, ...gain.shape));
    this.put(bias, this.read(`${from}.LayerNorm.bias`, ...bias.shape));
  }

  dense({ weights, bias }: Dense, ...from: string[]): void {
    const [inputs, outputs] = weights.shape as [number, number];
    const each = outputs / from.length;
    const matrices = from.map((name) => this.read(`${name}.weight`, each, inputs));
    this.put(weights, transposed(matrices, inputs, outputs));
    this.put(bias, Float32Array.from(from.flatMap((name) => [...this.read(`${name}.bias`, each)])));
  }
}

/** The encoder in a folder, with its tokenizer among its tensors. `head` is one of `BERT_HEADS`. */
export async function readBert(name: string, folder: string, given: Config, head = "AutoModel"): Promise<Bert> {
  const config = requireBertFamily(name, given);
  const isBert = config.model_type === "bert";
  // RoBERTa counts its positions from after that of padding.
  const unused = isBert ? 0 : config.pad_token_id + 1;
  const shape: TransformerShape = {
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    heads: config.num_attention_heads,
    inner: config.intermediate_size,
    positions: config.max_position_embeddings - unused,
    vocabulary: config.vocab_size,
    epsilon: config.layer_norm_eps,
  };
  const { width } = shape;
  const path = join(folder, SAFETENSORS);
  const { words, positions, norm } = describeEmbeddings(shape);
  const blocks = describeBlocks(shape);
  const floats = sum([words, positions, ...blocks.flatMap(parametersOfBlock)], (one) => sizeOf(one.shape));
  if (Math.max(4 * floats + ROOM_FOR_HEADS, statSync(path).size) > LARGEST_READ) {
    throw new SpanletError(
      `${name} has over 2 GB of weights, which one ONNX file cannot hold. Choose a smaller model.`,
    );
  }
  const renamer = new Renamer(await readWhole(path), path);

  renamer.put(words, renamer.read("embeddings.word_embeddings.weight", ...words.shape));
  const types = renamer.read("embeddings.token_type_embeddings.weight", undefined, width);
  const places = renamer.read("embeddings.position_embeddings.weight", config.max_position_embeddings, width);
  renamer.put(
    positions,
    places.subarray(unused * width).map((value, i) => value + types[i % width]),
  );
  renamer.norm(norm, "embeddings");
  for (const [layer, block] of blocks.entries()) {
    const own = `encoder.layer.${layer}`;
    renamer.dense(block.attention, ...["query", "key", "value"].map((part) => `${own}.attention.self.${part}`));
    renamer.dense(block.attentionOutput, `${own}.attention.output.dense`);
    renamer.norm(block.attentionNorm, `${own}.attention.output`);
    renamer.dense(block.intermediate, `${own}.intermediate.dense`);
    renamer.dense(block.output, `${own}.output.dense`);
    renamer.norm(block.outputNorm, `${own}.output`);
  }

  const labels = Object.keys(given.id2label ?? {}).length;
  const task = head === "AutoModel" ? undefined : describeTaskHead(width, labels, head.includes("Sequence"));
  if (task?.pooler) renamer.dense(task.pooler, isBert ? "pooler.dense" : "classifier.dense");
  if (task) renamer.dense(task.classifier, task.pooler && !isBert ? "classifier.out_proj" : "classifier");
  return { shape, head: task, tensors: { ...renamer.tensors, ...(await readTokenizer(folder, isBert)) } };
}

// An encoder of the BERT family as a standard ONNX graph, with the inputs and outputs of Hugging Face's exports.
// Values are [B sequences, T pieces, ...], padded at the end of each sequence.

import {
  type BlockSpec,
  describeBlocks,
  describeEmbeddings,
  MASK_BIAS,
  type NormSpec,
  pretrainedDense,
  type TransformerShape,
} from "../../shared/encoder/transformer.ts";
import { type Dense, type Parameter, scaleName, widthOf } from "../../shared/network/parameter.ts";
import { floatsOf, type Tensors } from "../../shared/onnx/tensor.ts";
import { GraphBuilder } from "./graph-builder.ts";
import { quantised } from "./int8.ts";

/** A pretrained task's layers. A text's logits come from its first piece, through the pooler and a tanh. */
export interface TaskHead {
  readonly pooler?: Dense;
  readonly classifier: Dense;
}

export const describeTaskHead = (width: number, labels: number, pooled: boolean): TaskHead => ({
  pooler: pooled ? pretrainedDense("pooler", width, width) : undefined,
  classifier: pretrainedDense("classifier", width, labels),
});

/** An encoder and its float tensors. Without a head, it gives its last states. */
export interface Bert {
  readonly shape: TransformerShape;
  readonly tensors: Tensors;
  readonly head?: TaskHead;
}

/** Processors without VNNI add pairs of products in 16 bits, which weights of 8 bits could overflow. */
const LARGEST_WEIGHT = 63;

class BertGraph extends GraphBuilder {
  constructor(private readonly bert: Bert) {
    super({});
  }

  stored({ name }: Parameter): string {
    this.tensors[name] = this.bert.tensors[name];
    return name;
  }

  /** In int8, the activations are quantised too, as they come. onnxruntime fuses those steps into one kernel. */
  dense(x: string, { weights, bias }: Dense, int8 = false): string {
    if (!int8) return this.op("Add", [this.op("MatMul", [x, this.stored(weights)]), this.stored(bias)]);
    Object.assign(this.tensors, quantised(weights, floatsOf(this.bert.tensors[weights.name]), LARGEST_WEIGHT));
    const [whole, scale, zero] = this.ops("DynamicQuantizeLinear", [x], {}, 3);
    const sums = this.cast(this.op("MatMulInteger", [whole, weights.name, zero]), "float32");
    return this.op("Add", [this.op("Mul", [sums, this.op("Mul", [scale, scaleName(weights)])]), this.stored(bias)]);
  }

  normalisedSum(first: string, second: string, { gain, bias }: NormSpec): string {
    const inputs = [this.op("Add", [first, second]), this.stored(gain), this.stored(bias)];
    return this.op("LayerNormalization", inputs, { epsilon: { float: this.bert.shape.epsilon } });
  }

  /** In the form that onnxruntime recognises. */
  gelu(x: string): string {
    const erf = this.op("Erf", [this.op("Div", [x, this.scalar(Math.SQRT2)])]);
    return this.op("Mul", [this.op("Mul", [x, this.op("Add", [erf, this.scalar(1)])]), this.scalar(0.5)]);
  }

  attention(x: string, mask: string): string {
    const { heads, width } = this.bert.shape;
    const [queries, keys, values] = this.ops("Split", [x], { axis: 2 }, 3).map((part, i) =>
      this.op("Transpose", [this.reshape(part, 0, 0, heads, width / heads)], {
        perm: i === 1 ? [0, 2, 3, 1] : [0, 2, 1, 3],
      }),
    );
    const scores = this.op("Mul", [this.op("MatMul", [queries, keys]), this.scalar(Math.sqrt(heads / width))]);
    const mixed = this.op("MatMul", [this.op("Softmax", [this.op("Add", [scores, mask])]), values]);
    return this.reshape(this.op("Transpose", [mixed], { perm: [0, 2, 1, 3] }), 0, 0, width);
  }

  block(x: string, block: BlockSpec, mask: string, int8: boolean): string {
    const mixed = this.attention(this.dense(x, block.attention, int8), mask);
    const attended = this.normalisedSum(this.dense(mixed, block.attentionOutput, int8), x, block.attentionNorm);
    const inner = this.gelu(this.dense(attended, block.intermediate, int8));
    return this.normalisedSum(this.dense(inner, block.output, int8), attended, block.outputNorm);
  }
}

/** The graph holds only the tensors that it reads. With `int8`, those of the layers' products are quantised. */
export function bertGraph(bert: Bert, int8 = false): GraphBuilder {
  const { shape, head } = bert;
  const graph = new BertGraph(bert);
  const sides = ["sequences", "pieces"];
  const [ids, filled] = ["input_ids", "attention_mask"].map((name) => graph.input(name, "int64", sides));
  const padding = graph.op("Sub", [graph.scalar(1), graph.cast(filled, "float32")]);
  const mask = graph.op("Unsqueeze", [graph.op("Mul", [padding, graph.scalar(MASK_BIAS)]), graph.list(1, 2)]);

  const { words, positions, norm } = describeEmbeddings(shape);
  const places = graph.op("Slice", [graph.stored(positions), graph.list(0), graph.op("Shape", [ids], { start: 1 })]);
  const embeddings = graph.normalisedSum(graph.op("Gather", [graph.stored(words), ids]), places, norm);
  const states = describeBlocks(shape).reduce((x, block) => graph.block(x, block, mask, int8), embeddings);

  if (!head) graph.output("last_hidden_state", states, [...sides, shape.width]);
  else if (!head.pooler)
    graph.output("logits", graph.dense(states, head.classifier), [...sides, widthOf(head.classifier)]);
  else {
    const first = graph.op("Gather", [states, graph.constant("int32", Int32Array.of(0), [])], { axis: 1 });
    const logits = graph.dense(graph.op("Tanh", [graph.dense(first, head.pooler)]), head.classifier);
    graph.output("logits", logits, ["sequences", widthOf(head.classifier)]);
  }
  return graph;
}

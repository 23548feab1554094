import * as tf from "@tensorflow/tfjs-core";
import { ADDED_KEYS } from "../../../shared/embedder/embedder.ts";
import { StoredBag } from "../../../shared/embedder/stored-bag.ts";
import { WordVectors } from "../../../shared/embedder/word-vectors.ts";
import type { TuningSpec } from "../../../shared/encoder/transformer.ts";
import type { ModelParts } from "../../../shared/file/manifest.ts";
import { describeNetwork, type NetworkSpec, parametersOf } from "../../../shared/file/spec.ts";
import type { Batch, Outputs } from "../../../shared/network/batch.ts";
import { needsReads, parametersOfHead } from "../../../shared/network/layers.ts";
import type { Parameter } from "../../../shared/network/parameter.ts";
import { sizeOf } from "../../../shared/onnx/tensor.ts";
import { Random } from "../../../shared/random.ts";
import { ADAM, type Operations, type Slot } from "../../backends/operations.ts";
import { Masks } from "../../model/dropout.ts";
import { encode } from "../../model/encoder.ts";
import { applyLayers } from "../../model/layers.ts";
import { lossOf } from "../../model/loss.ts";
import type { Pass } from "../../model/pass.ts";
import { gather, inputsOf, type PieceInputs, type Shard } from "../../model/shard.ts";
import { encodePieces } from "../../model/transformer.ts";
import type { Weights } from "../../model/weights.ts";
import type { Exchange } from "./exchange.ts";

/** The global norm that gradients are clipped to. */
const CLIP = 1;

/** The weights, and Adam's first and second moments. */
export const STATE_GROUPS = ["weights", "mean", "square"] as const;
export type StateGroup = (typeof STATE_GROUPS)[number];

export interface Regularisation {
  readonly dropout: number;
  readonly embeddingDropout: number;
  readonly weightDecay: number;
  /** The share of the learning rate that the encoder gets. */
  readonly encoderRate?: number;
  /** The share that the table of features gets, where it adds to a base's. */
  readonly featureRate?: number;
  /** Above a transformer that is trained: how many times its rate the heads get. */
  readonly headRate?: number;
}

/** What all threads know of a step. */
export interface Step {
  /** From 1. */
  readonly number: number;
  readonly learningRate: number;
  /** For each head, the predictions in the whole batch. */
  readonly counts: readonly number[];
  /** For each sparse parameter, the rows that the whole batch reads. A shard's bags number them in this order. */
  readonly rows: Readonly<Record<string, Int32Array>>;
  /** Unset, the loss stays on the device, and is added to that of the next step that reads it. */
  readonly readsLoss: boolean;
}

/** One thread's copy of the network and its optimiser. All copies take the same updates, so they stay equal. */
export class Replica {
  private readonly spec: NetworkSpec;
  private readonly parameters: Parameter[];
  private readonly variables: Record<StateGroup, tf.Variable>[];
  private readonly vectors: WordVectors;
  private readonly frozenBags: StoredBag[];
  /** What multiplies each parameter's learning rate. */
  private readonly rateFactors: number[];
  private readonly masks = new Masks();
  private gradients: tf.Tensor[] = [];
  private readonly unreadLosses: tf.Tensor[] = [];

  constructor(
    private readonly ops: Operations,
    private readonly parts: ModelParts,
    private readonly regularisation: Regularisation,
    private readonly exchange?: Exchange,
  ) {
    this.spec = describeNetwork(parts);
    this.parameters = parametersOf(this.spec);
    this.vectors = new WordVectors(parts.tensors);
    this.frozenBags = this.spec.embedder.bags.flatMap((bag) => (bag.frozen ? new StoredBag(bag, parts.tensors) : []));
    const { encoderRate = 1, featureRate = 1, headRate = 1 } = regularisation;
    // A projection below a head's last layer counts as part of the encoder.
    const inner = this.spec.heads.flatMap((head) =>
      parametersOfHead({ ...head, layers: head.layers.slice(0, -1), extras: [] }),
    );
    const pretrained = new Set([...((this.spec.tuning ?? this.spec.encoder)?.parameters ?? []), ...inner]);
    const added = this.spec.embedder.bags.find(({ keys }) => keys === ADDED_KEYS)?.table;
    this.rateFactors = this.parameters.map(
      (one) => (one.rateFactor ?? 1) * (pretrained.has(one) ? encoderRate : one === added ? featureRate : headRate),
    );
    this.variables = this.parameters.map(({ shape }) => {
      const [weights, mean, square] = STATE_GROUPS.map(() => tf.tidy(() => tf.variable(tf.zeros(shape))));
      return { weights, mean, square };
    });
  }

  write(group: StateGroup, values: Weights): void {
    this.parameters.forEach(({ name, shape }, i) => {
      tf.tidy(() => this.variables[i][group].assign(tf.tensor(values[name].slice(), shape)));
    });
  }

  async read(group: StateGroup): Promise<Weights> {
    const values = await Promise.all(this.variables.map((variable) => variable[group].data<"float32">()));
    return Object.fromEntries(this.parameters.map(({ name }, i) => [name, values[i].slice()]));
  }

  async run(batch: Batch): Promise<Outputs> {
    const heads = this.spec.heads.filter((head) => batch.reads || !needsReads(head));
    const logits = tf.tidy(() => {
      const pass = this.servingPass();
      const inputs = inputsOf(this.spec.embedder, batch);
      const states = encode(pass, inputs);
      return heads.map(({ layers }) => applyLayers(pass, layers, states, inputs));
    });
    const values = await Promise.all(logits.map((tensor) => tensor.data<"float32">())).finally(() =>
      tf.dispose(logits),
    );
    return Object.fromEntries(heads.map(({ name }, i) => [name, values[i]]));
  }

  /** The states that the transformer, as it now is, gives some tokens. `run` takes them as its batch's `context`. */
  async states(inputs: PieceInputs): Promise<Float32Array> {
    const states = tf.tidy(() => encodePieces(this.servingPass(), this.spec.tuning as TuningSpec, inputs));
    return states.data<"float32">().finally(() => states.dispose());
  }

  /** Finds a shard's gradient, and returns its share of the batch's mean loss. A small batch leaves some with none. */
  async differentiate(step: Step, shard: Shard | undefined): Promise<number> {
    if (!shard) {
      this.exchange?.own(step.number).fill(0, 0, this.gradientSize(step));
      return 0;
    }
    const [loss, ...gradients] = tf.tidy(() => {
      const inputs = this.variables.map(({ weights }, i) => {
        const rows = step.rows[this.parameters[i].name];
        return rows ? this.ops.embeddingBag(weights as tf.Tensor2D, gather(rows), rows.length) : weights;
      });
      const random = new Random(shard.seed);
      const idle = new Set(this.spec.heads.filter(({ name }) => !shard.targets[name]).flatMap(parametersOfHead));
      const used = inputs.filter((_, i) => !idle.has(this.parameters[i]));
      const { value, grads } = tf.valueAndGrads(() => {
        const pass = this.pass(inputs, (x, rate) => this.masks.apply(x, this.regularisation[rate], random));
        return lossOf(pass, this.parts.manifest.heads, shard, step.counts);
      })(used);
      return [value, ...inputs.map((input) => grads[used.indexOf(input)] ?? tf.zerosLike(input))];
    });
    if (this.exchange) await this.publish(gradients, this.exchange.own(step.number));
    else this.gradients = gradients;
    this.unreadLosses.push(loss);
    return step.readsLoss ? this.readLosses() : 0;
  }

  update(step: Step): void {
    const gradients = this.exchange ? this.collect(step, this.exchange.all(step.number)) : this.gradients;
    const unbiased = Math.sqrt(1 - ADAM.beta2 ** step.number) / (1 - ADAM.beta1 ** step.number);
    const slots = this.parameters.map(
      ({ name, channels }, i): Slot => ({
        ...this.variables[i],
        gradient: gradients[i] as tf.Tensor2D,
        rows: step.rows[name],
        rate: step.learningRate * this.rateFactors[i] * unbiased,
        decayFactor: channels === undefined ? 1 : 1 - step.learningRate * this.regularisation.weightDecay,
      }),
    );
    this.ops.update(slots, CLIP);
    tf.dispose(gradients);
  }

  dispose(): void {
    tf.dispose([this.variables, this.gradients, this.unreadLosses]);
    this.masks.dispose();
  }

  private async readLosses(): Promise<number> {
    const sum = this.unreadLosses.splice(0).reduce((before, loss) => {
      const both = tf.add(before, loss);
      tf.dispose([before, loss]);
      return both;
    });
    const [value] = await sum.data().finally(() => sum.dispose());
    return value;
  }

  private servingPass(): Pass {
    return this.pass(
      this.variables.map(({ weights }) => weights),
      (x) => x,
    );
  }

  private pass(tensors: readonly tf.Tensor[], drop: Pass["drop"]): Pass {
    const weights = Object.fromEntries(this.parameters.map(({ name }, i) => [name, tensors[i] as tf.Tensor2D]));
    const { spec, ops, vectors, frozenBags } = this;
    return { spec, ops, vectors, frozenBags, weights, drop };
  }

  private gradientShapes({ rows }: Step): number[][] {
    return this.parameters.map(({ name, shape }) => (rows[name] ? [rows[name].length, ...shape.slice(1)] : shape));
  }

  private gradientSize(step: Step): number {
    return this.gradientShapes(step).reduce((sum, shape) => sum + sizeOf(shape), 0);
  }

  private async publish(gradients: readonly tf.Tensor[], own: Float32Array): Promise<void> {
    let at = 0;
    for (const gradient of gradients) {
      own.set(this.ops.view?.(gradient) ?? (await gradient.data()), at);
      at += gradient.size;
      gradient.dispose();
    }
  }

  private collect(step: Step, slots: readonly Float32Array[]): tf.Tensor[] {
    let at = 0;
    return this.gradientShapes(step).map((shape) => {
      at += sizeOf(shape);
      const shares = slots.map((slot) => slot.subarray(at - sizeOf(shape), at));
      return tf.tidy(() => shares.map((share) => tf.tensor(share, shape)).reduce((sum, share) => tf.add(sum, share)));
    });
  }
}

import { type Parameter, scaleName } from "../../shared/network/parameter.ts";
import { DataType, type StoredTensor, store, type Tensors } from "../../shared/onnx/tensor.ts";
import { type Attributes, encodeNode, type Graph, type Port } from "./onnx-writer.ts";

/** It begins the name of each tensor that a graph adds to those of its model. */
export const CONSTANT = "constant_";

/** Builds an ONNX graph. Values are known by their names, which the methods take and return. */
export class GraphBuilder implements Graph {
  readonly nodes: Uint8Array[] = [];
  readonly inputs: Port[] = [];
  readonly outputs: Port[] = [];
  readonly tensors: Record<string, StoredTensor>;

  constructor(tensors: Tensors) {
    this.tensors = { ...tensors };
  }

  input(name: string, type: keyof typeof DataType, shape: Port["shape"]): string {
    this.inputs.push({ name, type: DataType[type], shape });
    return name;
  }

  output(name: string, value: string, shape: Port["shape"]): void {
    this.nodes.push(encodeNode("Identity", [value], [name], {}));
    this.outputs.push({ name, type: DataType.float32, shape });
  }

  /** Adds a node with `count` outputs. An input that is left out is `""`. */
  ops(operator: string, inputs: string[], attributes: Attributes, count: number): string[] {
    const outputs = Array.from({ length: count }, (_, i) => `${operator}_${this.nodes.length}_${i}`);
    this.nodes.push(encodeNode(operator, inputs, outputs, attributes));
    return outputs;
  }

  op(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.ops(operator, inputs, attributes, 1)[0];
  }

  constant(type: keyof typeof DataType, values: ArrayBufferView, shape: readonly number[]): string {
    const name = CONSTANT + Object.keys(this.tensors).length;
    this.tensors[name] = store(type, values, shape);
    return name;
  }

  scalar(value: number): string {
    return this.constant("float32", Float32Array.of(value), []);
  }

  /** A list of axes or sizes. */
  list(...values: number[]): string {
    return this.constant("int64", BigInt64Array.from(values, BigInt), [values.length]);
  }

  /** A side of 0 stays as it is, and one of -1 takes what is left. */
  reshape(value: string, ...shape: number[]): string {
    return this.op("Reshape", [value, this.list(...shape)]);
  }

  concat(values: string[], axis: number): string {
    return values.length === 1 ? values[0] : this.op("Concat", values, { axis });
  }

  cast(value: string, type: keyof typeof DataType): string {
    return this.op("Cast", [value], { to: DataType[type] });
  }

  /** An int8 tensor as floats. onnxruntime folds `Cast` and `Mul` when it loads, but not `DequantizeLinear`. */
  dequantised(parameter: Pick<Parameter, "name">): string {
    return this.op("Mul", [this.cast(parameter.name, "float32"), scaleName(parameter)]);
  }
}

import * as tf from "@tensorflow/tfjs-core";
import type { Product } from "../projection.ts";

interface Attribute {
  readonly name: string;
  readonly type: number;
  readonly value: boolean | number | string | number[];
}

/** What we use of tfjs-node's backend, which need not be installed for this to compile. */
export interface NodeBackend extends tf.KernelBackend {
  readonly isUsingGpuDevice: boolean;
  readonly binding: Readonly<
    Record<`TF_ATTR_${"BOOL" | "FLOAT" | "SHAPE" | "STRING" | "TYPE"}` | "TF_FLOAT", number> & { TF_Version: string }
  >;
  executeMultipleOutputs(name: string, attributes: Attribute[], inputs: tf.TensorInfo[], outputs: number): tf.Tensor[];
}

/** Runs TensorFlow's own operations, which tfjs may have no name for. They are not on the tape. */
export class Raw {
  private readonly counts = new Map<number, tf.TensorInfo>();

  constructor(private readonly backend: NodeBackend) {}

  /** Attributes are booleans or floats. TensorFlow infers those that name a type. */
  run<Output extends tf.Tensor>(
    name: string,
    inputs: tf.TensorInfo[],
    outputs = 1,
    attributes: Readonly<Record<string, boolean | number>> = {},
  ): Output[] {
    const { TF_ATTR_BOOL, TF_ATTR_FLOAT } = this.backend.binding;
    const typed = Object.entries(attributes).map(([key, value]) => ({
      name: key,
      type: typeof value === "boolean" ? TF_ATTR_BOOL : TF_ATTR_FLOAT,
      value,
    }));
    return this.backend.executeMultipleOutputs(name, typed, inputs, outputs) as Output[];
  }

  /** The handle of a float variable of TensorFlow's own, which takes the shape of whatever is assigned to it. */
  variable(name: string): tf.Tensor {
    const { TF_ATTR_SHAPE, TF_ATTR_STRING } = this.backend.binding;
    const attributes = [
      this.floatType(),
      { name: "shape", type: TF_ATTR_SHAPE, value: [] },
      { name: "shared_name", type: TF_ATTR_STRING, value: name },
    ];
    return tf.keep(this.backend.executeMultipleOutputs("VarHandleOp", attributes, [], 1)[0]);
  }

  /** Such a variable's value, with no copy. */
  read(handle: tf.Tensor): tf.Tensor {
    return this.backend.executeMultipleOutputs("ReadVariableOp", [this.floatType()], [handle], 1)[0];
  }

  private floatType(): Attribute {
    const { TF_ATTR_TYPE, TF_FLOAT } = this.backend.binding;
    return { name: "dtype", type: TF_ATTR_TYPE, value: TF_FLOAT };
  }

  /** One operation, where `tf.matMul` is four. */
  readonly product: Product = (left, right, transposed) => {
    const flags = { transpose_a: transposed === "left", transpose_b: transposed === "right" };
    return this.run<tf.Tensor2D>("MatMul", [left, right], 1, flags)[0];
  };

  /** A 64-bit scalar, which tfjs has no tensors for. It is kept, since a new one would travel to the GPU and back. */
  count(value: number): tf.TensorInfo {
    const dtype = "int64" as tf.DataType;
    const known = this.counts.get(value);
    const info = known ?? { dataId: this.backend.write(Int32Array.of(value, 0), [], dtype), shape: [], dtype };
    this.counts.set(value, info);
    return info;
  }
}

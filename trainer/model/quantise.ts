import type { ModelParts } from "../../shared/file/manifest.ts";
import { describeNetwork, parametersOf } from "../../shared/file/spec.ts";
import { type Parameter, scaleName } from "../../shared/network/parameter.ts";
import { DataType, floatsOf, int8sOf, type StoredTensor, store, type Tensors } from "../../shared/onnx/tensor.ts";
import { channelOf, quantised } from "../export/int8.ts";
import type { Weights } from "./weights.ts";

/** An untrained model's parts with its weights added. */
export function withWeights(parts: ModelParts, weights: Weights, precision: "float" | "int8"): ModelParts {
  const tensors: Record<string, StoredTensor> = { ...parts.tensors };
  for (const parameter of parametersOf(describeNetwork(parts))) {
    const { name, shape, channels } = parameter;
    if (precision === "int8" && channels !== undefined) Object.assign(tensors, quantised(parameter, weights[name]));
    else tensors[name] = store("float32", weights[name], shape);
  }
  return { manifest: parts.manifest, tensors };
}

/** A stored parameter's values, in either precision. */
export function restoreWeights(tensors: Tensors, { name }: Pick<Parameter, "name">): Float32Array {
  const tensor = tensors[name];
  if (tensor.type === DataType.float32) return floatsOf(tensor);
  const scale = tensors[scaleName({ name })];
  const scales = floatsOf(scale);
  const channel = channelOf(tensor.shape[1], scale.shape.length === 2);
  return new Float32Array(int8sOf(tensor)).map((value, i) => value * scales[channel(i)]);
}

import { type Parameter, scaleName } from "../../shared/network/parameter.ts";
import { store, type Tensors } from "../../shared/onnx/tensor.ts";

/** Returns a function from a value's index in a matrix to its channel. */
export const channelOf = (columns: number, byRow: boolean): ((index: number) => number) =>
  byRow ? (index) => Math.floor(index / columns) : (index) => index % columns;

/** `NAME` as int8, and `NAME.scale` in the shape that multiplies it back. */
export function quantised(
  { name, shape, channels }: Pick<Parameter, "name" | "shape" | "channels">,
  values: Float32Array,
  largest = 127,
): Tensors {
  const [rows, columns = 1] = shape;
  const channel = channelOf(columns, channels === 0);
  const scales = new Float32Array(channels === 0 ? rows : columns);
  for (let i = 0; i < values.length; i++)
    scales[channel(i)] = Math.max(scales[channel(i)], Math.abs(values[i]) / largest);
  const whole = new Int8Array(values.length);
  for (let i = 0; i < values.length; i++) whole[i] = Math.round(values[i] / (scales[channel(i)] || 1));
  return {
    [name]: store("int8", whole, shape),
    [scaleName({ name })]: store("float32", scales, channels === 0 ? [rows, 1] : [columns]),
  };
}

import * as z from "zod";
import { SpanletError } from "../../shared/errors.ts";
import { sizeOf, viewOf } from "../../shared/onnx/tensor.ts";

export interface SafeTensor {
  readonly shape: readonly number[];
  /** Decodes a copy. */
  values(): Float32Array;
}

const whole = z.int().min(0);
const entriesSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(whole), data_offsets: z.tuple([whole, whole]) }),
);

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? Number.NaN : Number.POSITIVE_INFINITY);
}

const FLOATS: Readonly<Record<string, { size: number; decode(buffer: ArrayBuffer): Float32Array }>> = {
  F32: { size: 4, decode: (buffer) => new Float32Array(buffer) },
  F16: { size: 2, decode: (buffer) => new Float32Array(new Uint16Array(buffer)).map(fromHalf) },
  // The upper half of a float32.
  BF16: {
    size: 2,
    decode: (buffer) => new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer),
  },
};

/** The float tensors of a safetensors file: eight bytes of length, a header in JSON, and then the data. */
export function readSafetensors(bytes: Uint8Array, path: string): Map<string, SafeTensor> {
  const damaged = new SpanletError(`${path} is cut short, or is not a safetensors file. Copy or download it again.`);
  let [start, entries] = [0, {} as z.output<typeof entriesSchema>];
  try {
    start = 8 + Number(viewOf(bytes).getBigUint64(0, true));
    if (start > bytes.length) throw damaged;
    const { __metadata__: _, ...listed } = JSON.parse(new TextDecoder().decode(bytes.subarray(8, start)));
    entries = entriesSchema.parse(listed);
  } catch {
    throw damaged;
  }
  const tensors = new Map<string, SafeTensor>();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries(entries)) {
    if (!Object.hasOwn(FLOATS, dtype)) continue;
    const own = bytes.subarray(start + offsets[0], start + offsets[1]);
    if (own.length !== sizeOf(shape) * FLOATS[dtype].size) throw damaged;
    tensors.set(name, { shape, values: () => FLOATS[dtype].decode(new Uint8Array(own).buffer) });
  }
  return tensors;
}

import { PbfReader } from "pbf";
import { SpanletError } from "../errors.ts";
import { BYTES_PER_ELEMENT, type StoredTensor, sizeOf } from "./tensor.ts";

/** The field numbers of onnx.proto that Spanlet reads or writes. */
export const Field = {
  model: { irVersion: 1, producer: 2, graph: 7, opset: 8, metadata: 14 },
  opset: { version: 2 },
  entry: { key: 1, value: 2 },
  graph: { node: 1, name: 2, initializer: 5, input: 11, output: 12 },
  node: { input: 1, output: 2, operator: 4, attribute: 5 },
  attribute: { name: 1, float: 2, int: 3, string: 4, ints: 8, type: 20 },
  tensor: { dims: 1, type: 2, name: 8, bytes: 9 },
  value: { name: 1, type: 2 },
  type: { tensor: 1 },
  tensorType: { element: 1, shape: 2 },
  shape: { dim: 1 },
  dim: { size: 1, name: 2 },
} as const;

export const PRODUCER = "spanlet";

/** How every file that we write begins: its IR version, then its producer. */
const SIGNATURE = `\x08\x08\x12\x07${PRODUCER}`;

/** The parts of an ONNX file that Spanlet uses. Tensors and nodes are views of the file's bytes. */
export interface OnnxFile {
  readonly metadata: Map<string, string>;
  readonly tensors: Record<string, StoredTensor>;
  /** Each node of the graph, still encoded. */
  readonly nodes: Uint8Array[];
}

function readTensor(reader: PbfReader, tensors: Record<string, StoredTensor>): void {
  const { name, ...tensor } = reader.readMessage(
    (field, into) => {
      if (field === Field.tensor.dims) reader.readPackedVarint(into.shape);
      else if (field === Field.tensor.type) into.type = reader.readVarint();
      else if (field === Field.tensor.name) into.name = reader.readString();
      else if (field === Field.tensor.bytes) into.bytes = reader.readBytes();
    },
    { name: "", type: 0, shape: [] as number[], bytes: new Uint8Array() as Uint8Array },
  );
  // A tensor in another encoding was added by some other tool, and is left to onnxruntime.
  if (tensor.bytes.length === sizeOf(tensor.shape) * BYTES_PER_ELEMENT[tensor.type]) tensors[name] = tensor;
}

function readEntry(reader: PbfReader): [string, string] {
  return reader.readMessage<[string, string]>(
    (field, entry) => {
      if (field === Field.entry.key) entry[0] = reader.readString();
      else if (field === Field.entry.value) entry[1] = reader.readString();
    },
    ["", ""],
  );
}

/** Reads a file that Spanlet wrote. `name` is what messages call it. */
export function readOnnx(bytes: Uint8Array, name: string): OnnxFile {
  const file: OnnxFile = { metadata: new Map(), tensors: {}, nodes: [] };
  const reader = new PbfReader(bytes);
  let producer = "";
  let graph: Uint8Array | undefined;
  let readable = true;
  try {
    reader.readFields((field) => {
      if (field === Field.model.producer) producer = reader.readString();
      else if (field === Field.model.metadata) file.metadata.set(...readEntry(reader));
      else if (field === Field.model.graph) graph = reader.readBytes();
    }, null);
    if (graph && reader.pos === bytes.length) {
      new PbfReader(graph).readFields((field, _, inner) => {
        if (field === Field.graph.initializer) readTensor(inner, file.tensors);
        else if (field === Field.graph.node) file.nodes.push(inner.readBytes());
      }, null);
    }
  } catch {
    readable = false;
  }
  if (bytes.length === 0) throw new SpanletError(`${name} is empty. Copy or download it again.`);
  const cutInSignature = bytes.length < SIGNATURE.length && bytes.every((byte, i) => byte === SIGNATURE.charCodeAt(i));
  if (producer !== PRODUCER && !cutInSignature) {
    throw new SpanletError(`${name} is not a Spanlet model. Use an .onnx file written by \`spanlet train\`.`);
  }
  if (cutInSignature || !(reader.pos <= bytes.length) || (readable && !graph)) {
    throw new SpanletError(`${name} is truncated: it stops after ${bytes.length} bytes. Copy or download it again.`);
  }
  if (!readable) throw damaged(name);
  return file;
}

export const damaged = (name: string): SpanletError =>
  new SpanletError(`${name} is damaged: its content is not what was written. Copy or download it again.`);

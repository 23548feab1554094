import { crc32 } from "node:zlib";
import { PbfWriter } from "pbf";
import { CHECKSUM_KEY, checksumOf } from "../../shared/file/checksum.ts";
import { Field, PRODUCER } from "../../shared/onnx/reader.ts";
import type { StoredTensor, Tensors } from "../../shared/onnx/tensor.ts";

const IR_VERSION = 8;
const OPSET = 17;

/** `AttributeProto.AttributeType` */
const AttributeType = { float: 1, int: 2, string: 3, ints: 7 } as const;

export type Attributes = Readonly<Record<string, number | string | number[] | { readonly float: number }>>;

/** An input or output of a graph. A side of its shape is a size, or a name for a size that varies. */
export interface Port {
  readonly name: string;
  readonly type: number;
  readonly shape: readonly (number | string)[];
}

export interface Graph {
  /** From `encodeNode`. */
  readonly nodes: readonly Uint8Array[];
  readonly tensors: Tensors;
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
}

const nest = (out: PbfWriter, field: number, write: () => void): void => out.writeMessage(field, write, null);

/** Writes an attribute's value, and returns its type. */
function writeValue(out: PbfWriter, value: Attributes[string]): keyof typeof AttributeType {
  if (typeof value === "string") {
    out.writeStringField(Field.attribute.string, value);
    return "string";
  }
  if (typeof value === "object" && "float" in value) {
    out.writeFloatField(Field.attribute.float, value.float);
    return "float";
  }
  const kind = typeof value === "number" ? "int" : "ints";
  for (const int of [value].flat()) out.writeVarintField(Field.attribute[kind], int);
  return kind;
}

export function encodeNode(operator: string, inputs: string[], outputs: string[], attributes: Attributes): Uint8Array {
  const out = new PbfWriter();
  for (const name of inputs) out.writeStringField(Field.node.input, name);
  for (const name of outputs) out.writeStringField(Field.node.output, name);
  out.writeStringField(Field.node.operator, operator);
  for (const [name, value] of Object.entries(attributes)) {
    nest(out, Field.node.attribute, () => {
      out.writeStringField(Field.attribute.name, name);
      out.writeVarintField(Field.attribute.type, AttributeType[writeValue(out, value)]);
    });
  }
  return out.finish();
}

function writePort(out: PbfWriter, { name, type, shape }: Port): void {
  const writeSide = (side: number | string): void =>
    typeof side === "number" ? out.writeVarintField(Field.dim.size, side) : out.writeStringField(Field.dim.name, side);
  out.writeStringField(Field.value.name, name);
  nest(out, Field.value.type, () =>
    nest(out, Field.type.tensor, () => {
      out.writeVarintField(Field.tensorType.element, type);
      nest(out, Field.tensorType.shape, () => {
        for (const side of shape) nest(out, Field.shape.dim, () => writeSide(side));
      });
    }),
  );
}

function encoded(write: (out: PbfWriter) => void): Uint8Array {
  const out = new PbfWriter();
  write(out);
  return out.finish();
}

/** Protobuf's wire type for a field that is preceded by its length. */
const LENGTH_DELIMITED = 2;

/** A field whose content is some chunks. They are not copied, since a transformer's are hundreds of megabytes. */
function fieldOf(field: number, chunks: readonly Uint8Array[]): Uint8Array[] {
  const head = encoded((out) => {
    out.writeTag(field, LENGTH_DELIMITED);
    out.writeVarint(chunks.reduce((sum, { length }) => sum + length, 0));
  });
  return [head, ...chunks];
}

function tensorField([name, { shape, type, bytes }]: [string, StoredTensor]): Uint8Array[] {
  const head = encoded((out) => {
    for (const side of shape) out.writeVarintField(Field.tensor.dims, side);
    out.writeVarintField(Field.tensor.type, type);
    out.writeStringField(Field.tensor.name, name);
  });
  return fieldOf(Field.graph.initializer, [head, ...fieldOf(Field.tensor.bytes, [bytes])]);
}

/** The bytes of an ONNX file, in chunks. */
export function onnxChunks(graph: Graph, metadata: Readonly<Record<string, string>> = {}): Uint8Array[] {
  const head = encoded((out) => {
    out.writeVarintField(Field.model.irVersion, IR_VERSION);
    out.writeStringField(Field.model.producer, PRODUCER);
    nest(out, Field.model.opset, () => out.writeVarintField(Field.opset.version, OPSET));
    for (const [name, value] of Object.entries(metadata)) {
      nest(out, Field.model.metadata, () => {
        out.writeStringField(Field.entry.key, name);
        out.writeStringField(Field.entry.value, value);
      });
    }
  });
  const nodes = encoded((out) => {
    for (const node of graph.nodes) out.writeBytesField(Field.graph.node, node);
    out.writeStringField(Field.graph.name, PRODUCER);
  });
  const ports = encoded((out) => {
    for (const port of graph.inputs) nest(out, Field.graph.input, () => writePort(out, port));
    for (const port of graph.outputs) nest(out, Field.graph.output, () => writePort(out, port));
  });
  // The graph comes last, so that a file cut at any byte is seen to be cut.
  return [head, ...fieldOf(Field.model.graph, [nodes, ...Object.entries(graph.tensors).flatMap(tensorField), ports])];
}

/** Metadata with `manifest` as JSON under `key`, and a checksum. */
export function metadataOf({ tensors }: Graph, key: string, manifest: object): Record<string, string> {
  const json = JSON.stringify(manifest);
  return { [key]: json, [CHECKSUM_KEY]: checksumOf(json, tensors, crc32) };
}

export function writeOnnx(graph: Graph, key: string, manifest: object): Uint8Array {
  const { buffer, byteOffset, length } = Buffer.concat(onnxChunks(graph, metadataOf(graph, key, manifest)));
  // A Buffer's `slice` would not copy.
  return new Uint8Array(buffer, byteOffset, length);
}

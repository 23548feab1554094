// The other ways to write a tagger's network for onnxruntime, so that the kernels meet it at its fastest.

import { PbfWriter } from "pbf";
import type { DirectionSpec, EncoderSpec } from "../../../shared/encoder/recurrent.ts";
import { MANIFEST_KEY } from "../../../shared/file/manifest.ts";
import type { ModelFile } from "../../../shared/file/model-file.ts";
import { describeNetwork } from "../../../shared/file/spec.ts";
import { outputWidthOf } from "../../../shared/network/layers.ts";
import { type Parameter, scaleName } from "../../../shared/network/parameter.ts";
import { Field } from "../../../shared/onnx/reader.ts";
import { embed } from "../../../trainer/export/embedder.ts";
import { applyLayer } from "../../../trainer/export/graph.ts";
import { GraphBuilder } from "../../../trainer/export/graph-builder.ts";
import { writeOnnx } from "../../../trainer/export/onnx-writer.ts";

/** onnxruntime's own operators, and the fields of a node and of an opset that name them. */
const DOMAIN = { name: "com.microsoft", ofNode: 7, ofOpset: 1 };

/** A protobuf message is its fields end to end, so more can follow. */
function extended(message: Uint8Array, write: (out: PbfWriter) => void): Uint8Array {
  const out = new PbfWriter();
  write(out);
  return Buffer.concat([message, out.finish()]);
}

function rewritten({ manifest, tensors }: ModelFile, int8: boolean): Uint8Array {
  const spec = describeNetwork({ manifest, tensors });
  const [encoder, head] = [spec.encoder as EncoderSpec, spec.heads[0]];
  const graph = new GraphBuilder(tensors);
  const stacked = (part: (direction: DirectionSpec) => string): string =>
    graph.concat(
      encoder.stack[0].map((direction) => graph.op("Unsqueeze", [part(direction), graph.list(0)])),
      0,
    );
  const x = embed(graph, spec.embedder);
  const lengths = graph.input("lengths", "int32", ["sequences"]);
  const bias = stacked(({ input, recurrent }) => graph.concat([input.bias.name, recurrent.bias.name], 0));
  const both = (part: (weights: Parameter) => string): string[] =>
    (["input", "recurrent"] as const).map((side) => stacked((direction) => part(direction[side].weights)));
  const attributes = { hidden_size: encoder.hidden, direction: "bidirectional" };

  let states: string;
  if (int8) {
    const zeros = graph.constant("int8", new Int8Array(8 * encoder.hidden), [2, 4 * encoder.hidden]);
    const scales = both(scaleName).flatMap((scale) => [scale, zeros]);
    states = graph.op(
      "DynamicQuantizeLSTM",
      [x, ...both(({ name }) => name), bias, lengths, "", "", "", ...scales],
      attributes,
    );
    const last = graph.nodes.length - 1;
    graph.nodes[last] = extended(graph.nodes[last], (out) => out.writeStringField(DOMAIN.ofNode, DOMAIN.name));
  } else {
    const floats = both((weights) => graph.op("Transpose", [graph.dequantised(weights)]));
    const own = encoder.cell === "gru" && { linear_before_reset: 1 };
    states = graph.op(encoder.cell.toUpperCase(), [x, ...floats, bias, lengths], { ...attributes, ...own });
  }
  // [T, directions, B, H] to [T, B, directions * H]
  const joined = graph.reshape(graph.op("Transpose", [states], { perm: [0, 2, 1, 3] }), 0, 0, -1);
  const read = encoder.skip ? graph.concat([joined, x], 2) : joined;
  graph.output(head.name, applyLayer(graph, head.layers[0], read), ["steps", "sequences", outputWidthOf(head)]);

  const opset = (_: null, out: PbfWriter): void => {
    out.writeStringField(DOMAIN.ofOpset, DOMAIN.name);
    out.writeVarintField(Field.opset.version, 1);
  };
  return extended(writeOnnx(graph, MANIFEST_KEY, manifest), (out) => out.writeMessage(Field.model.opset, opset, null));
}

/** Only one bidirectional layer has more than the form that it was written in. onnxruntime has no quantised GRU. */
export function formsOf(file: ModelFile): Record<string, Uint8Array> {
  const { cell, layers, directions } = file.manifest.encoder ?? {};
  const written = { "as the file has it": file.bytes };
  if (layers !== 1 || directions !== 2) return written;
  return {
    ...written,
    "with both directions in one operator": rewritten(file, false),
    ...(cell === "lstm" && { "with `DynamicQuantizeLSTM`": rewritten(file, true) }),
  };
}

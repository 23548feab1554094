import { graphFingerprint } from "../../shared/file/checksum.ts";
import { FORMAT, MANIFEST_KEY, type Manifest, type ModelParts } from "../../shared/file/manifest.ts";
import { graphOf } from "./graph.ts";
import { writeOnnx } from "./onnx-writer.ts";
import { bertGraph } from "./transformer.ts";

/** The bytes of a model file, from int8 parts. A transformer that was fine-tuned is among them in float, and is the graph. */
export function exportModel(parts: ModelParts, scores: Manifest["scores"] = {}): Uint8Array {
  const shape = parts.manifest.embedder.transformer?.tuned;
  const graph = shape ? bertGraph({ shape, tensors: parts.tensors }) : graphOf(parts);
  const tensors = { ...parts.tensors, ...graph.tensors };
  const { about = {}, embedder, encoder, heads, recognisers } = parts.manifest;
  const manifest: Manifest = {
    format: FORMAT,
    about,
    embedder,
    encoder,
    heads,
    recognisers,
    scores,
    graph: graphFingerprint(graph.nodes),
  };
  return writeOnnx({ ...graph, tensors }, MANIFEST_KEY, manifest);
}

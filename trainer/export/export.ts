import { graphFingerprint } from "../../shared/file/checksum.ts";
import { FORMAT, MANIFEST_KEY, type Manifest, type ModelParts } from "../../shared/file/manifest.ts";
import { graphOf } from "./graph.ts";
import { writeOnnx } from "./onnx-writer.ts";

/** The bytes of a model file, from int8 parts. */
export function exportModel(parts: ModelParts, scores: Manifest["scores"] = {}): Uint8Array {
  const graph = graphOf(parts);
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
  return writeOnnx(graph, MANIFEST_KEY, manifest);
}

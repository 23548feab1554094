import { crc32 } from "node:zlib";
import { MANIFEST_KEY } from "../../shared/file/manifest.ts";
import { damaged, type OnnxFile } from "../../shared/file/onnx.ts";
import type { Tensors } from "../../shared/file/tensor.ts";

export const CHECKSUM_KEY = "spanlet.crc32";

/** The CRC-32 of the manifest and of the tensors. The graph is left out, since it may be edited. */
export function checksumOf(manifest: string, tensors: Tensors): string {
  const sum = Object.keys(tensors)
    .sort()
    .reduce((before, name) => {
      const { type, shape, bytes } = tensors[name];
      const described = crc32(`${name} ${type} ${shape}`, before);
      return bytes.length > 0 ? crc32(bytes, described) : described;
    }, crc32(manifest));
  return sum.toString(16);
}

export function verifyChecksum({ metadata, tensors }: OnnxFile, name: string, key = MANIFEST_KEY): void {
  if (metadata.get(CHECKSUM_KEY) !== checksumOf(metadata.get(key) ?? "", tensors)) throw damaged(name);
}

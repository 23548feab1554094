// onnxruntime-web for Workers, which compile no wasm at run time and fetch nothing at start-up.

import compiled from "onnxruntime-web/ort-wasm-simd-threaded.wasm";
import ort from "onnxruntime-web/wasm";

// Given bytes, it fetches nothing and hands them to `WebAssembly.instantiate`. That one call gets the imported module.
const PLACEHOLDER = new Uint8Array([0x73, 0x70, 0x61, 0x6e]);
ort.env.wasm.wasmBinary = PLACEHOLDER;

const { instantiate } = WebAssembly;
WebAssembly.instantiate = (async (source: Uint8Array, imports: WebAssembly.Imports) => {
  if (source.byteLength !== PLACEHOLDER.length) return instantiate(source, imports);
  WebAssembly.instantiate = instantiate;
  return { module: compiled, instance: new WebAssembly.Instance(compiled, imports) };
}) as typeof instantiate;

export default ort;

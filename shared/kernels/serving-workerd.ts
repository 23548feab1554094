// Workers compile no wasm at run time. Wrangler does it for them, where an import's own name ends in `.wasm`.
export { default } from "./build/serving.wasm";

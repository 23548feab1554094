// In a Worker, importing a `.wasm` file gives its compiled module.
declare module "*.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

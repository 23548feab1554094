import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Transform } from "assemblyscript/transform";

const SOURCE = "shared/kernels/assembly";
const OUT = "shared/kernels/build";

/** A function of up to this many instructions is inlined. */
const INLINED = 40;

const FLAGS = [
  ["--optimizeLevel", "3"],
  // From this level on, exp and log use no look-up tables, so the modules have no static data.
  ["--shrinkLevel", "1"],
  ["--runtime", "stub"],
  ["--enable", "simd"],
  ["--bindings", "raw"],
  ["--use", "abort="],
  // v128 values cross only between kernels, and the kernels are for 32-bit memories alone.
  ["--disableWarning", "112", "--disableWarning", "201"],
  // Where V8 checks bounds itself, as in workerd, a memory that cannot be empty needs one check a load and not two.
  ["--initialMemory", "1"],
  ["--importMemory", "--noAssert"],
  // Keeps the names of functions, for profiles.
  ["--debug"],
].flat();

/** A module as JavaScript, for Node and browsers. Workers, which compile nothing at run time, import the `.wasm` instead. */
const wrapperOf = (wasm: Uint8Array): string =>
  `const decoded = atob("${Buffer.from(wasm).toString("base64")}");\n` +
  "const bytes = new Uint8Array(decoded.length);\n" +
  "for (let i = 0; i < bytes.length; i++) bytes[i] = decoded.charCodeAt(i);\n" +
  "export default await WebAssembly.compile(bytes);\n";

async function compile(name: string): Promise<void> {
  const { default: asc } = await import("assemblyscript/asc");
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const outputs = new Map<string, string | Uint8Array>();
  const own = ["--outFile", `${name}.wasm`, "--use", `TRAINING=${name === "training" ? 1 : 0}`];
  const { error } = await asc.main([join(SOURCE, `${name}.ts`), ...own, ...FLAGS], {
    stderr: process.stderr,
    // V8 inlines no wasm, and a call makes it save every vector register. At this shrink level, neither does asc.
    transforms: [
      {
        afterCompile(module) {
          binaryen.setAlwaysInlineMaxSize(INLINED);
          binaryen.setOneCallerInlineMaxSize(INLINED);
          module.runPasses(["remove-unused-brs", "simplify-locals", "vacuum", "merge-blocks", "inlining-optimizing"]);
        },
      } as Transform,
    ],
    writeFile: (file, content) => void outputs.set(file, content),
  });
  if (error) throw error;
  const wasm = outputs.get(`${name}.wasm`) as Uint8Array;
  const types = "export type Kernels = typeof __AdaptedExports;\ndeclare const module: WebAssembly.Module;\n";
  writeFileSync(join(OUT, `${name}.js`), wrapperOf(wasm));
  writeFileSync(join(OUT, `${name}.d.ts`), `${outputs.get(`${name}.d.ts`)}${types}export default module;\n`);
  writeFileSync(join(OUT, `${name}.wasm`), wasm);
}

/** Compiles the AssemblyScript kernels, with their TypeScript signatures, unless they are up to date. */
export async function buildKernels(): Promise<void> {
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = [import.meta.filename, ...readdirSync(SOURCE).map((file) => join(SOURCE, file))];
  const newest = Math.max(...sources.map(changed));
  mkdirSync(OUT, { recursive: true });
  for (const name of ["serving", "training"]) {
    if (changed(join(OUT, `${name}.wasm`)) < newest) await compile(name);
  }
}

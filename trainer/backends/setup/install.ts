import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { SpanletError } from "../../../shared/errors.ts";
import { cpuSettings } from "../optional.ts";
import { CUDA_LIBRARIES, isTooNew, nvidiaCards } from "../tensorflow/nvidia.ts";
import { importDawn } from "../webgpu/dawn.ts";
import { download, fromCondaForge, home, provide, run } from "./fetch.ts";

export const PACKAGES = { tensorflow: "@tensorflow/tfjs-node-gpu", webgpu: "webgpu" } as const;
type Optional = keyof typeof PACKAGES;

interface SetUpOptions {
  readonly cpu?: boolean;
  /** The URL of the archive of TensorFlow's C library. */
  readonly libtensorflow: string;
}

/** Puts optional packages into the home, and runs none of their install scripts. */
export function installPackages(names: readonly (keyof typeof manifest.peerDependencies)[]): void {
  mkdirSync(home, { recursive: true });
  if (!existsSync(join(home, "package.json"))) writeFileSync(join(home, "package.json"), '{ "private": true }\n');
  // npm's own node-gyp is on the PATH only for its scripts.
  run("npm", ["pkg", "set", "scripts.gyp=node-gyp"], "See its message above.");
  const wanted = names.map((name) => `${name}@${manifest.peerDependencies[name].replace("^", "")}`);
  const flags = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["install", "--prefix", ".", ...flags, ...wanted], "See its message above.");
}

/** Compiles tfjs-node-gpu's binding. It uses Node's stable interface, so one build serves every version of Node. */
function buildBinding(libtensorflow: string): void {
  const root = join(home, "node_modules", PACKAGES.tensorflow);
  const source = readdirSync(libtensorflow).filter((name) => name.startsWith(".from-"));
  provide(join("node_modules", PACKAGES.tensorflow, "deps"), source.join(), (deps) => {
    mkdirSync(deps);
    for (const part of ["lib", "include"]) symlinkSync(join(libtensorflow, part), join(deps, part));
    // Where Node came with its headers, node-gyp need not download them.
    const node = dirname(dirname(process.execPath));
    const headers = existsSync(join(node, "include/node/node_api.h")) ? [`--nodedir=${node}`] : [];
    // The package's installer would build six times, for six interface versions.
    const target = ["--module_name=tfjs_binding", `--module_path=${root}/lib/napi-v8`, "--napi_build_version=8"];
    const build = ["run", "--silent", "gyp", "--", "rebuild", "--silent", `--directory=${root}`, ...target, ...headers];
    run("npm", build, "The binding needs g++, make and Python 3 (apt install build-essential python3).");
  });
}

function hasSystemCuda(): boolean {
  const known = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout ?? "";
  return CUDA_LIBRARIES.every((library) => known.includes(library));
}

function setUpForGpu(backends: readonly Optional[], options: SetUpOptions): void {
  if (!backends.includes("tensorflow")) return;
  rmSync(cpuSettings(), { force: true });
  buildBinding(download(options.libtensorflow));
  if (!hasSystemCuda()) fromCondaForge("cuda", "cudatoolkit=11.2", "cudnn=8.1");
}

/** conda-forge's libraries need a newer libstdc++ than the one that Node loads, so they take a file of settings. */
function setUpForCpu(backends: readonly Optional[]): void {
  const settings: Record<string, string> = { SPANLET_HOME: home };
  if (backends.includes("tensorflow")) {
    const libtensorflow = fromCondaForge("libtensorflow", "libtensorflow=2.19.*=cpu*");
    buildBinding(libtensorflow);
    settings.LD_PRELOAD = join(libtensorflow, "lib/libstdc++.so.6");
  }
  if (backends.includes("webgpu")) {
    const lavapipe = fromCondaForge("lavapipe", "mesa-lavapipe", "libvulkan-loader");
    settings.LD_PRELOAD = ["libstdc++.so.6", "libvulkan.so.1"].map((name) => join(lavapipe, "lib", name)).join(":");
    settings.VK_DRIVER_FILES = join(lavapipe, "share/vulkan/icd.d");
  }
  const quote = (value: string): string => `'${value.replaceAll("'", "'\\''")}'`;
  const lines = Object.entries(settings).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  writeFileSync(cpuSettings(), lines.join(""));
  console.error(`To use these builds: source ${cpuSettings()}`);
}

/** Installs the backends asked for, or else those that suit this machine. Run again, it does only what is missing. */
export async function setUp(asked: Optional[], options: SetUpOptions): Promise<void> {
  const isLinux = process.platform === "linux" && process.arch === "x64";
  if (!isLinux && (options.cpu || asked.includes("tensorflow"))) {
    throw new SpanletError("The tensorflow backend and --cpu need Linux on x86-64. Use the webgpu backend here.");
  }
  const cards = nvidiaCards();
  const suitsCuda = isLinux && cards.length > 0 && !cards.some(isTooNew);
  const backends: Optional[] =
    asked.length > 0 ? asked : options.cpu || suitsCuda ? ["tensorflow", "webgpu"] : ["webgpu"];
  console.error(`Setting up ${backends.join(" and ")} in ${home}`);
  installPackages(backends.map((backend) => PACKAGES[backend]));
  if (options.cpu) return setUpForCpu(backends);
  setUpForGpu(backends, options);
  if (!backends.includes("webgpu")) return;
  await importDawn().catch(({ message }: Error) => {
    const problem = `The webgpu backend cannot start: ${message}`;
    if (backends.length === 1) throw new SpanletError(problem);
    console.error(problem);
  });
}

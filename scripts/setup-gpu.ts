// Installs the optional training backends outside the checkout. It can be run again at any time.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Argument, Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { SpanletError } from "../shared/errors.ts";
import { cpuSettings, gpuHome } from "../trainer/backends/optional.ts";
import { CUDA_LIBRARIES, isTooNew, nvidiaCards } from "../trainer/backends/tensorflow/nvidia.ts";

const PACKAGES = { tensorflow: "@tensorflow/tfjs-node-gpu", webgpu: "webgpu" } as const;
type Optional = keyof typeof PACKAGES;

/** The build that tfjs-node-gpu's own install step would fetch. */
const LIBTENSORFLOW =
  "https://storage.googleapis.com/tensorflow/libtensorflow/libtensorflow-gpu-linux-x86_64-2.9.1.tar.gz";

interface Options {
  readonly cpu?: boolean;
  readonly libtensorflow: string;
}

const home = gpuHome();

function run(command: string, parameters: readonly string[], fix: string, cwd = home): void {
  console.error(`> ${command} ${parameters.join(" ")}`);
  // On Windows npm is a batch file, which only a shell can start.
  const { status, error } = spawnSync(command, parameters, {
    cwd,
    stdio: [0, 2, 2],
    shell: process.platform === "win32",
  });
  if (status !== 0) throw new SpanletError(`${command} ${error ? "did not start" : "failed"}. ${fix}`);
}

/** Fills a folder of the home, unless an earlier run finished doing so from the same source. */
function provide(name: string, source: string, fill: (folder: string) => void): string {
  const folder = join(home, name);
  const finished = join(folder, `.from-${source.replace(/\W+/g, "-").slice(-100)}`);
  if (existsSync(finished)) return folder;
  rmSync(folder, { recursive: true, force: true });
  fill(folder);
  writeFileSync(finished, "");
  return folder;
}

function fromCondaForge(name: string, ...packages: string[]): string {
  return provide(name, packages.join(), (folder) => {
    const conda = ["micromamba", "mamba", "conda"].find((tool) => spawnSync(tool, ["--version"]).status === 0);
    const fix = `${name} comes from conda-forge, through micromamba, mamba or conda: one of them must be on the PATH.`;
    const create = ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge"];
    run(conda ?? "micromamba", [...create, ...packages], fix);
  });
}

function download(url: string): string {
  return provide("libtensorflow", url, (folder) => {
    const archive = join(home, "libtensorflow.tar.gz");
    const patience = ["--retry", "3", "--connect-timeout", "30", "--speed-limit", "1000", "--speed-time", "60"];
    const fix = "Check the network, or name a copy of the archive with --libtensorflow.";
    run("curl", ["--fail", "--location", ...patience, "--output", archive, url], fix);
    mkdirSync(folder);
    run("tar", ["-xzf", archive, "-C", folder], fix);
    rmSync(archive);
  });
}

function installPackages(backends: readonly Optional[]): void {
  if (!existsSync(join(home, "package.json"))) writeFileSync(join(home, "package.json"), '{ "private": true }\n');
  const wanted = backends.map((backend) => `${PACKAGES[backend]}@${manifest.peerDependencies[PACKAGES[backend]]}`);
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
    // npm puts its own node-gyp on the PATH. The package's installer would build six times, for six interface versions.
    const target = ["--module_name=tfjs_binding", `--module_path=${root}/lib/napi-v8`, "--napi_build_version=8"];
    const build = ["rebuild", "--silent", ...target, ...headers];
    run("node-gyp", build, "The binding needs g++, make and Python 3 (apt install build-essential python3).", root);
  });
}

function hasSystemCuda(): boolean {
  const known = spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout ?? "";
  return CUDA_LIBRARIES.every((library) => known.includes(library));
}

function setUpForGpu(backends: readonly Optional[], options: Options): void {
  if (!backends.includes("tensorflow")) return;
  rmSync(cpuSettings(), { force: true });
  buildBinding(download(options.libtensorflow));
  if (!hasSystemCuda()) fromCondaForge("cuda", "cudatoolkit=11.2", "cudnn=8.1");
}

/** conda-forge's libraries need a newer libstdc++ than the one that Node loads, so they take a file of settings. */
function setUpForCpu(backends: readonly Optional[]): void {
  const settings: Record<string, string> = { SPANLET_GPU_HOME: home };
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

function setUp(asked: Optional[], options: Options): void {
  const isLinux = process.platform === "linux" && process.arch === "x64";
  if (!isLinux && (options.cpu || asked.includes("tensorflow"))) {
    throw new SpanletError("The tensorflow backend and --cpu need Linux on x86-64. Use the webgpu backend here.");
  }
  const cards = nvidiaCards();
  const suitsCuda = isLinux && cards.length > 0 && !cards.some(isTooNew);
  const backends: Optional[] =
    asked.length > 0 ? asked : options.cpu || suitsCuda ? ["tensorflow", "webgpu"] : ["webgpu"];
  console.error(`Setting up ${backends.join(" and ")} in ${home}`);
  mkdirSync(home, { recursive: true });
  installPackages(backends);
  if (options.cpu) setUpForCpu(backends);
  else setUpForGpu(backends, options);
}

const command = new Command("npm run setup:gpu --")
  .description("Installs the GPU backends that suit this machine, or those named, and checks what training will use.")
  .addArgument(new Argument("[backends...]").choices(Object.keys(PACKAGES)))
  .option("--cpu", "install builds that need no GPU, for testing")
  .option("--libtensorflow <url>", "the archive of TensorFlow's C library", LIBTENSORFLOW)
  .parse();

try {
  const options = command.opts<Options>();
  setUp(command.processedArgs[0], options);
  if (!options.cpu) {
    const { selectBackend } = await import("../trainer/backends/select.ts");
    console.log(`Training will use ${(await selectBackend("auto")).description}`);
  }
} catch (error) {
  if (!(error instanceof SpanletError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}

// Each side of a comparison is a process of its own, which is sent a job a line and times it.

import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildSync } from "esbuild";
import { end, tethered } from "./processes.ts";
import type { Side } from "./race.ts";
import { once, pythonWith } from "./setup.ts";
import { chunksOf } from "./texts.ts";

/** In milliseconds. `cpu` is that of all the process's threads. */
export interface Timed<Value = unknown> {
  readonly cpu: number;
  readonly wall: number;
  readonly value: Value;
}

export interface Driver extends AsyncDisposable {
  readonly child: ChildProcess;
  ask<Value>(job: string, ...given: unknown[]): Promise<Timed<Value>>;
}

export const PEER_ENV = {
  ...process.env,
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  BLIS_NUM_THREADS: "1",
  ORT_DISABLE_TELEMETRY: "1",
  PYTHONDONTWRITEBYTECODE: "1",
};

function start(program: string, args: readonly string[]): Driver {
  const child = tethered(spawn(program, args, { env: PEER_ENV, stdio: ["pipe", "pipe", "inherit"] }));
  // If it has died, `ask` says so.
  child.stdin.on("error", () => {});
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    child,
    async ask(...job) {
      child.stdin.write(`${JSON.stringify(job)}\n`);
      const { done, value } = await replies.next();
      if (done) throw new Error(`${args[0]} ended during ${job[0]}.`);
      return JSON.parse(value);
    },
    [Symbol.asyncDispose]: () => end(child),
  };
}

export const peerScript = (name: string): string => join(import.meta.dirname, "peers", `${name}.py`);

export const pythonDriver = (module: string, name: string, ...args: string[]): Driver =>
  start(pythonWith(module), [peerScript(name), ...args]);

/** Bundled as `dist/` is. Under tsx, which names every closure as it is made, the same code is slower. */
const built = once((name: string): string => {
  const outdir = join(import.meta.dirname, "build");
  const entryPoints = [join(import.meta.dirname, "drivers", `${name}.ts`)];
  const like = { bundle: true, splitting: true, packages: "external", format: "esm", platform: "node" } as const;
  buildSync({ ...like, entryPoints, outdir, external: ["#*"], target: "node20" });
  return join(outdir, `${name}.js`);
});

export const nodeDriver = (name: string, ...args: string[]): Driver => start(process.execPath, [built(name), ...args]);

/** A side that does a job on each round's texts. */
export const sideOf =
  (driver: Driver, job: string, rounds: readonly string[][], ...more: unknown[]): Side =>
  async (round) =>
    (await driver.ask(job, rounds[round], ...more)).cpu;

export async function warmUp(driver: Driver, job: string, texts: readonly string[]): Promise<void> {
  for (const chunk of chunksOf(texts, Math.min(500, texts.length))) await driver.ask(job, chunk);
}

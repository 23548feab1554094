// Child processes, and what Linux knows of them.

import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export const CLI = join(import.meta.dirname, "../../bin/spanlet.js");

const about = ({ pid }: ChildProcess, file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** The fields that follow the command's name: its state is the first. */
const statOf = (child: ChildProcess): string[] => about(child, "stat").split(") ")[1].split(" ");

/** The milliseconds that the main thread has run. It waits for the thread to rest, since only then is the count exact. */
export async function threadTime(child: ChildProcess): Promise<number> {
  while (statOf(child)[0] === "R") await setTimeout(1);
  return Number.parseInt(about(child, "schedstat"), 10) / 1e6;
}

/** The milliseconds that all its threads have run, to the nearest 10. */
export function processTime(child: ChildProcess): number {
  const [user, system] = statOf(child).slice(11);
  return 10 * (Number(user) + Number(system));
}

/** The most megabytes that it has had in memory. */
export const peakMemory = (child: ChildProcess): number =>
  Number(/VmHWM:\s*(\d+)/.exec(about(child, "status"))?.[1]) / 1024;

/** However the benchmark ends, the child does not outlive it. */
export function tethered<Child extends ChildProcess>(child: Child): Child {
  const kill = (): void => void child.kill("SIGKILL");
  process.on("exit", kill);
  return child.on("exit", () => process.off("exit", kill));
}

export async function end(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/**
 * Runs Node to its end. Returns the milliseconds that took, and what it wrote to descriptor 3. The environment is empty,
 * since a variable such as `NODE_EXTRA_CA_CERTS` can triple the time of `node -e 0`.
 */
export function runNode(args: readonly string[], input = ""): { wall: number; report: string } {
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, args, {
    env: {},
    input,
    stdio: ["pipe", "ignore", "pipe", "pipe"],
  });
  const wall = performance.now() - began;
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${output[2]}`);
  return { wall, report: String(output[3]) };
}

/** Node's arguments that make it write its use of resources to descriptor 3 as it exits. */
export const REPORT_USAGE = [
  "--import",
  `data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`,
];

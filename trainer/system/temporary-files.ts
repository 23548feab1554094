// The temporary files of atomic writes, which must not outlive their process.

import * as fs from "node:fs";
import { join } from "node:path";

/** Temporary files that are still in use. */
const unfinished = new Set<string>();
let made = 0;

function removeUnfinished(): void {
  for (const path of unfinished) removeTemporary(path);
}

/** A new name in a folder. It is hidden, so that what a killed process leaves behind is never read as data. */
export function temporaryIn(folder: string): string {
  if (made++ === 0) process.on("exit", removeUnfinished);
  // Most runs of `predict` write no file, and should not wait for this module to load.
  const { threadId } = process.getBuiltinModule("node:worker_threads");
  const path = join(folder, `.spanlet-${[process.pid, threadId, Date.now(), made].join("-")}.part`);
  unfinished.add(path);
  return path;
}

/** Removes a temporary file, unless it has been renamed. */
export function removeTemporary(path: string): void {
  if (unfinished.delete(path) && fs.existsSync(path)) fs.rmSync(path);
}

/** The signals that ask a process to stop. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Until the returned function is called, a signal that ends the process first removes its temporary files. */
export function cleanUpOnSignals(): () => void {
  const release = (): void => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    release();
    // The program handles the signal itself.
    if (process.listenerCount(signal) > 0) return;
    removeUnfinished();
    process.kill(process.pid, signal);
  };
  for (const signal of STOP_SIGNALS) process.prependListener(signal, stop);
  return release;
}

/** Removes the temporary files that killed processes left under a folder. */
export function removeAbandoned(folder: string): void {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : []) {
    const pid = /\.spanlet-(\d+)-[\d-]+\.part$/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) fs.rmSync(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

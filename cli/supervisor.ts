// V8 aborts a process whose heap is full, and no code in that process can catch it. So a command with large data runs
// in a child process, and its parent replaces V8's crash report with advice.

import { once } from "node:events";
import { outOfHeap } from "../trainer/system/heap.ts";
import { STOP_SIGNALS } from "../trainer/system/temporary-files.ts";

/** Set for the child, to the width of the terminal on standard error, or to 0 if that is not a terminal. */
const COLUMNS = "SPANLET_SUPERVISED_COLUMNS";

const CRASH_REPORT = /\n?(<--- Last few GCs --->|FATAL ERROR: |#\n# Fatal )/;
const OUT_OF_HEAP = /heap out of memory|Fatal JavaScript (OOM|out of memory|invalid size)/i;

/** If this process is the child, ties it to its parent and returns true. */
export function joinSupervisor(): boolean {
  const columns = process.env[COLUMNS];
  if (columns === undefined) return false;
  delete process.env[COLUMNS];
  if (Number(columns) > 0) Object.assign(process.stderr, { isTTY: true, columns: Number(columns) });
  // Killing the parent must not leave the work running.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.channel?.unref();
  return true;
}

/** The child's streams. A shell passes `<(command)` as `/dev/fd/N`, so the child needs that descriptor too. */
function streamsFor(args: readonly string[]): (number | "pipe" | "ignore" | "ipc")[] {
  const named = args.map((arg) => Number(/\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(arg)?.[1] ?? 0));
  const inherited = Array.from({ length: Math.max(2, ...named) + 1 }, (_, fd) => {
    if (fd === 2) return "pipe";
    return fd < 2 || named.includes(fd) ? fd : "ignore";
  });
  return [...inherited, "ipc"];
}

/** Runs the command in a child process, and ends as that does. */
export async function runSupervised(args: readonly string[]): Promise<void> {
  const { fork } = await import("node:child_process");
  const child = fork(process.argv[1], args, {
    stdio: streamsFor(args),
    env: { ...process.env, [COLUMNS]: String(process.stderr.isTTY ? process.stderr.columns || 80 : 0) },
  });
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, forward);

  let report = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    const start = report ? 0 : text.search(CRASH_REPORT);
    process.stderr.write(start < 0 ? text : text.slice(0, start));
    if (start >= 0) report += text.slice(start);
  });
  const [code, signal] = await once(child, "close");
  if (code !== 0 && OUT_OF_HEAP.test(report)) throw outOfHeap();
  process.stderr.write(report);
  for (const one of STOP_SIGNALS) process.off(one, forward);
  if (signal) process.kill(process.pid, signal);
  process.exitCode = code ?? 1;
}

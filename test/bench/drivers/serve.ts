import { createInterface } from "node:readline";
import type { Timed } from "../driver.ts";

/** The Node end of `../driver.ts`. */
export async function serve(jobs: Readonly<Record<string, (...given: never[]) => unknown>>): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...given]: [string, ...never[]] = JSON.parse(line);
    const [used, began] = [process.cpuUsage(), performance.now()];
    const value = await jobs[name](...given);
    const wall = performance.now() - began;
    const { user, system } = process.cpuUsage(used);
    console.log(JSON.stringify({ cpu: (user + system) / 1000, wall, value } satisfies Timed));
  }
}

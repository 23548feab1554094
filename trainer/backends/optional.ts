import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { SpanletError } from "../../shared/errors.ts";

/** A backend cannot start on this machine. */
export class Unavailable extends SpanletError {
  constructor(
    /** A few words, for the line in which `auto` explains its choice. */
    readonly reason: string,
    readonly fix: string,
  ) {
    super(`${reason}. ${fix}`);
  }
}

export const SET_UP = "npx spanlet setup-gpu";

/** Where optional packages and downloaded models are kept: outside the project, so that `npm ci` leaves them alone. */
export const spanletHome = (): string =>
  resolve(process.env.SPANLET_HOME || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "spanlet"));

/** The shell settings that the set-up command writes when it installs builds for the CPU. */
export const cpuSettings = (): string => join(spanletHome(), "cpu.env");

export const firstLine = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error))
    .trim()
    .split("\n")[0]
    .replace(/[.\s]+$/, "");

/** The entry point of an optional package, from the set-up command or else from our own `node_modules`. */
export function locate(name: string, backend: string): string {
  for (const from of [join(spanletHome(), "package.json"), import.meta.url]) {
    try {
      return createRequire(from).resolve(name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new Unavailable("not installed", `Run "${SET_UP} ${backend}".`);
}

import type { BackendName } from "./names.ts";
import type { Operations } from "./operations.ts";
import { startWasm } from "./wasm/index.ts";

export interface Backend {
  readonly ops: Operations;
  /** One line for the user: what runs, and why. */
  readonly description: string;
}

/** Starts a backend and makes it tfjs's current one. */
export async function selectBackend(_name: BackendName): Promise<Backend> {
  return { ops: await startWasm(), description: "wasm" };
}

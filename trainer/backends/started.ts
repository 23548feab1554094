import type { Operations } from "./operations.ts";

/** A backend that has become tfjs's current one. */
export interface Started {
  readonly ops: Operations;
  /** What it computes on, as in "on NVIDIA A10". */
  readonly device: string;
}

/** Starts a backend or throws `Unavailable`, as it also does when `needsGpu` is set and it would run on the CPU. */
export type Starter = (needsGpu: boolean) => Promise<Started>;

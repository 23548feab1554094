import { AsyncLocalStorage } from "node:async_hooks";

/** Work begun inside `cancellation.run(signal, ...)` ends at its next run of a transformer once the signal aborts. */
export const cancellation = new AsyncLocalStorage<AbortSignal>();

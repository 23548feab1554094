export const BACKEND_NAMES = ["auto", "wasm"] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

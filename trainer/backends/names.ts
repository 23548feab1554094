/** The backends that can use a GPU, in the order in which `auto` tries them. */
export const GPU_BACKENDS = ["tensorflow", "webgpu"] as const;

export const IMPLEMENTATIONS = ["wasm", ...GPU_BACKENDS] as const;
export type Implementation = (typeof IMPLEMENTATIONS)[number];

export const BACKEND_NAMES = ["auto", ...IMPLEMENTATIONS] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

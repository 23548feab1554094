import { spawnSync } from "node:child_process";

export interface Card {
  readonly name: string;
  /** CUDA's compute capability, or NaN when the driver is too old to tell. */
  readonly capability: number;
}

/** The libraries of CUDA 11.2 and cuDNN 8.1 that TensorFlow must find before it uses a card. */
export const CUDA_LIBRARIES = [
  "libcudart.so.11.0",
  "libcublasLt.so.11",
  "libcublas.so.11",
  "libcufft.so.10",
  "libcurand.so.10",
  "libcusolver.so.11",
  "libcusparse.so.11",
  "libcudnn.so.8",
];

/** The NVIDIA cards that the driver reports: none where there is no driver. */
export function nvidiaCards(): Card[] {
  for (const fields of ["name,compute_cap", "name"]) {
    const query = [`--query-gpu=${fields}`, "--format=csv,noheader"];
    const { status, stdout } = spawnSync("nvidia-smi", query, { encoding: "utf8", timeout: 20_000 });
    if (status !== 0) continue;
    return (stdout.match(/.+/g) ?? []).map((line) => {
      const [name, capability] = line.split(", ");
      return { name, capability: Number(capability) };
    });
  }
  return [];
}

/** CUDA 11.2 has no code for the H100 and later. TensorFlow would try to compile it, which can take half an hour. */
export const isTooNew = (card: Card): boolean => card.capability >= 9;

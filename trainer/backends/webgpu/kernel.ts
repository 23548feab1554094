import type { Tensor } from "@tensorflow/tfjs-core";

type Names = Readonly<Record<string, "u32" | "f32">>;

/** Threads in a workgroup. */
export const LANES = 128;

/** A compute shader. Its declarations are generated from the names of its operands. */
export interface Kernel {
  readonly name: string;
  /** Arrays. WebGPU promises a shader eight in all. */
  readonly reads: Names;
  readonly writes: Names;
  /** Scalars, which the code finds in `given`. */
  readonly numbers: Names;
  /** WGSL that defines `fn run(group: u32, lane: u32)`. */
  readonly code: string;
}

export type Operands<K extends Kernel> = Record<keyof K["reads"], Tensor | Int32Array | Float32Array> &
  Record<keyof K["writes"], Tensor> &
  Record<keyof K["numbers"], number>;

/** The number of workgroups that gives each item a thread. */
export const groupsFor = (items: number): number => Math.ceil(items / LANES);

/** WGSL for a function that combines one value from each thread of a workgroup. Every thread gets the result. */
export const reduction = (name: string, combine: string): string => /* wgsl */ `
  var<workgroup> ${name}Parts: array<f32, LANES>;

  fn ${name}(lane: u32, value: f32) -> f32 {
    ${name}Parts[lane] = value;
    for (var half = LANES / 2; half > 0; half /= 2) {
      workgroupBarrier();
      if (lane < half) {
        let a = ${name}Parts[lane];
        let b = ${name}Parts[lane + half];
        ${name}Parts[lane] = ${combine};
      }
    }
    workgroupBarrier();
    return ${name}Parts[0];
  }`;

export const GROUP_SUM = reduction("groupSum", "a + b");

export function sourceOf({ reads, writes, numbers, code }: Kernel): string {
  const fields = Object.entries({ groups: "u32", ...numbers }).map(([name, type]) => `${name}: ${type}`);
  const arrays = Object.entries({ ...reads, ...writes }).map(
    ([name, type], index) =>
      `@group(0) @binding(${index + 1}) var<storage, ${name in writes ? "read_write" : "read"}> ${name}: array<${type}>;`,
  );
  return /* wgsl */ `
    const LANES = ${LANES}u;
    const LOWEST = -3e38f;
    struct Numbers { ${fields.join(", ")} }
    @group(0) @binding(0) var<uniform> given: Numbers;
    ${arrays.join("\n")}
    ${code}

    @compute @workgroup_size(LANES)
    fn main(
      @builtin(workgroup_id) id: vec3u,
      @builtin(num_workgroups) grid: vec3u,
      @builtin(local_invocation_index) lane: u32,
    ) {
      let group = id.y * grid.x + id.x;
      if (group < given.groups) { run(group, lane); }
    }`;
}

/** Where each of some runs laid end to end starts, and then where the last one ends. */
export function boundsOf(lengths: Int32Array): Int32Array {
  const bounds = new Int32Array(lengths.length + 1);
  for (let run = 0; run < lengths.length; run++) bounds[run + 1] = bounds[run] + lengths[run];
  return bounds;
}

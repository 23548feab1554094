import * as tf from "@tensorflow/tfjs-core";
import { Unavailable } from "../optional.ts";
import type { Started } from "../started.ts";
import { type Dawn, importDawn } from "./dawn.ts";
import type { Device as WebgpuDevice } from "./device.ts";

const DRIVER_FIX = "Install the card's own driver. On Linux that takes Vulkan too (apt install libvulkan1).";

/** Whether an adapter only imitates a GPU. Dawn itself flags few of those that do. */
export function isSoftware(info: Partial<GPUAdapterInfo>): boolean {
  const names = [info.vendor, info.architecture, info.device, info.description].join(" ");
  return Boolean(info.isFallbackAdapter) || /software|llvmpipe|lavapipe|swiftshader|\bwarp\b|basic.render/i.test(names);
}

/** Puts Dawn where tfjs expects a browser's WebGPU. */
function expose(dawn: Dawn): GPU {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  Object.assign(globalThis, dawn.globals);
  // Node 20 has no `navigator`.
  if (!globalThis.navigator) Object.assign(globalThis, { navigator: {} });
  return Object.assign(navigator, { gpu: dawn.create([]) }).gpu;
}

/** Makes WebGPU, through Dawn, tfjs's current backend. */
export async function startWebgpu(needsGpu: boolean): Promise<Started> {
  const dawn = await importDawn();
  // Imported before there is a `navigator.gpu`, tfjs's package registers its kernels and leaves the device to us.
  const { Device } = await import("./device.ts");
  const { operations } = await import("./operations.ts");
  const adapter = await expose(dawn).requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Unavailable("no adapter", DRIVER_FIX);
  const name = (adapter.info.device || adapter.info.description || adapter.info.vendor).replace(/-+$/, "");
  const software = isSoftware(adapter.info);
  if (software && needsGpu) throw new Unavailable(`${name} is a software adapter`, DRIVER_FIX);
  if (!tf.findBackendFactory("webgpu")) {
    const device = await Device.open(adapter);
    tf.registerBackend("webgpu", () => device);
  }
  await tf.setBackend("webgpu");
  const ops = operations(tf.backend() as WebgpuDevice);
  return { ops, device: software ? `the CPU, through the software adapter ${name}` : name };
}

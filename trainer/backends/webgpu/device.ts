import { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { SpanletError } from "../../../shared/errors.ts";
import { firstLine } from "../optional.ts";
import { type Kernel, type Operands, sourceOf } from "./kernel.ts";

/** The private parts of tfjs's backend, through which our kernels join the same compute pass as its own. */
interface Recorder {
  readonly commandEncoder: GPUCommandEncoder;
  computePassEncoder: GPUComputePassEncoder | null;
  dispatchCountInPass: number;
  makeUniforms(fields: { type: string; data: number[] }[]): GPUBufferBinding;
}

const DISPATCHES_PER_SUBMIT = 32;

/** Limits that start low unless they are asked for. */
const LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxComputeWorkgroupStorageSize",
  "maxComputeWorkgroupSizeX",
  "maxComputeInvocationsPerWorkgroup",
] as const;

const UNIFORM_TYPES = { u32: "uint32", f32: "float32" };

/** tfjs's WebGPU backend, fitted for training: it runs our kernels, and they may change a tensor in place. */
export class Device extends WebGPUBackend {
  private readonly pipelines = new Map<Kernel, GPUComputePipeline>();
  private failure: string | undefined;

  static async open(adapter: GPUAdapter): Promise<Device> {
    // Small tensors would otherwise be computed on the CPU, and uploaded one by one.
    tf.env().set("WEBGPU_CPU_FORWARD", false);
    tf.env().set("WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE", DISPATCHES_PER_SUBMIT);
    const requiredLimits = Object.fromEntries(LIMITS.map((limit) => [limit, adapter.limits[limit]]));
    return new Device(await adapter.requestDevice({ requiredLimits }), adapter.info);
  }

  private constructor(device: GPUDevice, info: GPUAdapterInfo) {
    super(device, info);
    device.addEventListener("uncapturederror", (event) => {
      event.preventDefault();
      this.failure ??= (event as GPUUncapturedErrorEvent).error.message;
    });
    // tfjs keeps every freed buffer for another tensor of exactly its size. Batches come in thousands of sizes, so that
    // would fill the card: rounding up to a power of two leaves a few dozen.
    const acquire = this.bufferManager.acquireBuffer.bind(this.bufferManager);
    this.bufferManager.acquireBuffer = (size, usage, mapped, reuse = true) => {
      const rounded = Math.min(
        2 ** Math.ceil(Math.log2(Math.max(size, 16))),
        device.limits.maxStorageBufferBindingSize,
      );
      return acquire(reuse ? Math.max(size, rounded) : size, usage, mapped, reuse);
    };
  }

  /** Unlike tfjs's own, this keeps no copy, which an update in place would leave stale. */
  override async read(dataId: object): Promise<tf.BackendValues> {
    const { values, resource, shape, dtype } = this.tensorMap.get(dataId);
    if (values) return values;
    const bytes = await this.getBufferData(resource as GPUBuffer).catch((error: Error) => this.fail(error.message));
    // WebGPU skips the work that fails, and leaves zeros.
    if (this.failure) this.fail(this.failure);
    return tf.util.convertBackendValuesAndArrayBuffer(bytes.slice(0, 4 * tf.util.sizeFromShape(shape)), dtype);
  }

  private fail(message: string): never {
    const cause = firstLine(this.failure ?? message);
    const fix = "Try smaller batches, a smaller model, or another --backend.";
    throw new SpanletError(`The GPU failed: ${cause}. ${fix}`, { cause });
  }

  /** A tensor that holds whatever was in its memory. */
  empty<R extends tf.Rank = tf.Rank.R2>(shape: tf.ShapeMap[R]): tf.Tensor<NoInfer<R>> {
    return tf.engine().makeTensorFromTensorInfo(this.makeTensorInfo(shape, "float32")) as tf.Tensor<R>;
  }

  /** Queues `groups` workgroups of a kernel. */
  dispatch<K extends Kernel>(kernel: K, groups: number, operands: Operands<K>): void {
    const recorder = this as unknown as Recorder;
    const given = operands as Record<string, tf.Tensor | Int32Array | Float32Array | number>;
    const buffers = Object.keys({ ...kernel.reads, ...kernel.writes }).map((name) => {
      const operand = given[name] as tf.Tensor | Int32Array | Float32Array;
      const { dataId } = operand instanceof tf.Tensor ? operand : tf.tensor1d(operand, typeOf(operand));
      this.uploadToGPU(dataId);
      return { buffer: this.tensorMap.get(dataId).resource as GPUBuffer };
    });
    const numbers = Object.entries(kernel.numbers).map(([name, type]) => ({
      type: UNIFORM_TYPES[type],
      data: [given[name] as number],
    }));
    const uniforms = recorder.makeUniforms([{ type: "uint32", data: [groups] }, ...numbers]);
    const pipeline = this.pipelineOf(kernel);
    const entries = [uniforms, ...buffers].map((resource, binding) => ({ binding, resource }));

    this.ensureCommandEncoderReady();
    recorder.computePassEncoder ??= recorder.commandEncoder.beginComputePass();
    const pass = recorder.computePassEncoder;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    const across = Math.min(groups, this.device.limits.maxComputeWorkgroupsPerDimension);
    pass.dispatchWorkgroups(across, Math.ceil(groups / across));
    if (++recorder.dispatchCountInPass < DISPATCHES_PER_SUBMIT) return;
    this.endComputePassEncoder();
    this.submitQueue();
  }

  private pipelineOf(kernel: Kernel): GPUComputePipeline {
    let pipeline = this.pipelines.get(kernel);
    if (!pipeline) {
      const module = this.device.createShaderModule({ label: kernel.name, code: sourceOf(kernel) });
      pipeline = this.device.createComputePipeline({ label: kernel.name, layout: "auto", compute: { module } });
      this.pipelines.set(kernel, pipeline);
    }
    return pipeline;
  }
}

const typeOf = (values: Int32Array | Float32Array): tf.DataType => (values instanceof Int32Array ? "int32" : "float32");

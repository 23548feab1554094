import { existsSync } from "node:fs";
import { crc32 } from "node:zlib";
import { SpanletError } from "../../shared/errors.ts";
import { checksumHolds } from "../../shared/file/checksum.ts";
import type { Architecture, ModelParts } from "../../shared/file/manifest.ts";
import { readVersioned } from "../../shared/file/model-file.ts";
import { describeNetwork } from "../../shared/file/spec.ts";
import { damaged, readOnnx } from "../../shared/onnx/reader.ts";
import { floatsOf, type StoredTensor, store } from "../../shared/onnx/tensor.ts";
import { metadataOf, onnxChunks } from "../export/onnx-writer.ts";
import { transfer } from "../model/transfer.ts";
import { type Weights, zeroWeights } from "../model/weights.ts";
import { commit, readWhole, stageStream } from "../system/files.ts";
import { wordTableOf } from "../vectors/choose.ts";
import { changesBetween, type Identity } from "./identity.ts";
import type { RunState, SavedRun } from "./state.ts";

const FORMAT = 2;
const KEY = "spanlet.checkpoint";

/** The group of tensors that says what each row of the weights stands for. */
const VOCABULARIES = "vocabularies";

interface Header extends Omit<RunState, "tensors"> {
  readonly format: number;
  /** Set if the run was begun in format 1, and has been resumed since. */
  readonly begunInFormat1?: boolean;
  readonly identity: Identity;
  readonly architecture: Architecture;
}

/** A run as its checkpoints know it. */
export interface Resumable {
  readonly parts: ModelParts;
  readonly identity: Identity;
  /** Reads a checkpoint of format 1, if the run is of a kind that format had. */
  migrate?(identity: Identity, groups: Record<string, Weights>): Promise<SavedRun>;
}

/**
 * A checkpoint is the model file's container with float tensors and no graph. It holds the architecture and the
 * vocabularies too, so that a later release can resume from it even if that one would build other vocabularies.
 */
export async function saveCheckpoint(
  path: string,
  { identity, parts }: Resumable,
  state: RunState,
  begunInFormat1 = false,
): Promise<void> {
  const vectors = wordTableOf(parts);
  const tensors: Record<string, StoredTensor> = {};
  for (const [name, tensor] of Object.entries(parts.tensors))
    if (!vectors[name]) tensors[`${VOCABULARIES}/${name}`] = tensor;
  for (const [group, weights = {}] of Object.entries(state.tensors)) {
    for (const [name, values] of Object.entries(weights))
      tensors[`${group}/${name}`] = store("float32", values, [values.length]);
  }
  const header: Header = {
    format: FORMAT,
    begunInFormat1,
    identity,
    architecture: parts.manifest,
    step: state.step,
    history: state.history,
  };
  const graph = { tensors, nodes: [], inputs: [], outputs: [] };
  commit([await stageStream(path, onnxChunks(graph, metadataOf(graph, KEY, header)))]);
}

export async function wasBegunInFormat1(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const header = readVersioned<Header>(readOnnx(await readWhole(path), path), KEY, FORMAT, path);
  return header.format === 1 || Boolean(header.begunInFormat1);
}

/** The state to resume `run` from, if there is a checkpoint. It refuses one that another run saved. */
export async function loadCheckpoint(path: string, run: Resumable): Promise<RunState | undefined> {
  if (!existsSync(path)) return undefined;
  const file = readOnnx(await readWhole(path), path);
  const { format, step, history, identity, architecture } = readVersioned<Header>(file, KEY, FORMAT, path);
  if (!checksumHolds(file, KEY, crc32)) throw damaged(path);
  const vocabularies = { ...wordTableOf(run.parts) };
  const groups: Record<string, Weights> = {};
  for (const [key, tensor] of Object.entries(file.tensors)) {
    const [group, name] = key.split("/");
    if (group === VOCABULARIES) vocabularies[name] = tensor;
    else groups[group] = { ...groups[group], [name]: floatsOf(tensor) };
  }

  const saved: SavedRun =
    format === 1 && run.migrate
      ? await run.migrate(identity, groups)
      : {
          changes: changesBetween(identity, run.identity),
          parts: { manifest: architecture, tensors: vocabularies },
          groups,
        };
  if (saved.changes.length > 0) {
    throw new SpanletError(
      `Cannot resume from ${path}, because of changes to ${saved.changes.join(", ")}. ` +
        "Change that back, or leave out --resume to start again.",
    );
  }
  const tensors = Object.entries(saved.groups).map(([group, values]) => {
    const weights = zeroWeights(describeNetwork(run.parts));
    transfer(saved.parts, ({ name }) => values[name], run.parts, weights);
    return [group, weights];
  });
  return { step: Math.round(step * (saved.stepScale ?? 1)), history, tensors: Object.fromEntries(tensors) };
}

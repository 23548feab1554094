import { sum } from "d3-array";
import { SpanletError } from "../../shared/errors.ts";
import { isBase } from "../../shared/file/base.ts";
import type { ModelFile } from "../../shared/file/model-file.ts";
import type { Task } from "../../shared/model.ts";
import { BY_TASK, DEFAULTS, FROM_BASE, hiddenFor, SMALL_DATA, type TaskDefaults } from "./defaults.ts";
import { kebab } from "./kebab.ts";
import type { Settings } from "./schema.ts";

/** Settings with all that depends on the task filled in. */
export type TaskSettings = Settings & TaskDefaults & { readonly ngramBytes?: number; readonly headRate?: number };

/** The settings that starting from a model fixes. Asking for others is a mistake. */
export function inheritedFrom(earlier: ModelFile, settings: Settings, task: Task): Partial<Settings> {
  const { name, manifest } = earlier;
  const { embedder, encoder, heads } = manifest;
  if (settings.transformer) {
    throw new SpanletError(
      `--transformer cannot go with --from: ${name} keeps ${embedder.transformer?.name ?? "none"}. Leave it out.`,
    );
  }
  const language = heads.find((head) => head.kind === "language");
  const { cell, layers = 0, hidden, directions } = encoder ?? {};
  const inherited: Partial<Settings> = {
    features: [...embedder.features],
    embedding: embedder.width,
    layers,
    ...(encoder && { cell, hidden, directions }),
    ...(language && task === "lm" && { unit: language.unit, projection: language.projection }),
  };
  const fixed = {
    ...inherited,
    vectors: "its own",
    ...((!embedder.pieces || embedder.frozen || isBase(earlier)) && { maxPieces: embedder.pieces ? "its own" : 0 }),
  };
  for (const [key, value] of Object.entries(fixed)) {
    const given = settings[key as keyof Settings];
    if (given !== undefined && String(given) !== String(value)) {
      throw new SpanletError(
        `--${kebab(key)} cannot be ${given} with --from, because ${name} has ${value}. Leave it out.`,
      );
    }
  }
  if (language?.unit === "character" && task !== "lm") {
    throw new SpanletError(
      `${name} reads characters, so it cannot start a model that reads words. Use \`spanlet pretrain\`.`,
    );
  }
  return inherited;
}

/** Room for the encoder, the graph, and a head of about 60 labels. */
const NETWORK_BYTES = 500_000;

/** For a base, or a model that was trained from one: gentler training, and tables that keep the file small. */
function defaultsFromBase(earlier: ModelFile, task: Task, length: number, both: boolean): Partial<TaskSettings> {
  const { embedder, encoder } = earlier.manifest;
  if (task === "lm" || !(isBase(earlier) || embedder.frozen)) return {};
  const tables = Object.entries(earlier.tensors).filter(([name]) =>
    /^(words|features|added|pieces)\.|\.ngrams\./.test(name),
  );
  const room = Math.max(0, DEFAULTS.modelBytes - NETWORK_BYTES - sum(tables, ([, { bytes }]) => bytes.length));
  const forFeatures = task === "ner" ? (both ? room / 2 : room) : encoder ? room / 8 : 0;
  return {
    ...FROM_BASE[encoder ? "encoder" : "pooled"],
    ...(task === "ner" && !both && isBase(earlier) && FROM_BASE.tagger),
    ...(length <= SMALL_DATA && isBase(earlier) && FROM_BASE[both ? "smallWithClasses" : "small"]),
    ...(length <= FROM_BASE.softmaxUpTo && isBase(earlier) && !both && { head: "softmax" }),
    // A feature takes four bytes for its key, and one for each column.
    maxFeatures: Math.min(BY_TASK[task].maxFeatures, Math.floor(forFeatures / (4 + embedder.width))),
    ngramBytes: Math.min(DEFAULTS.ngramBytes, room - forFeatures),
  };
}

export const givenIn = <Given extends object>(settings: Given): Given =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Given;

/**
 * What the user gave, then what the model of `--from` fixes, and then the task's defaults.
 * `length` counts the data's characters, and `both` is set for a tagger with classes. `tuning` has the
 * defaults of a transformer that is fine-tuned.
 */
export function resolveSettings(
  settings: Settings,
  task: Task,
  earlier: ModelFile | undefined,
  length: number,
  both: boolean,
  tuning?: Partial<TaskSettings>,
): TaskSettings {
  const { size = "balanced" } = settings;
  const resolved = {
    ...BY_TASK[task],
    hidden: hiddenFor(size, BY_TASK[task].hidden),
    ...(size === "fast" && task === "classify" && { layers: 0 }),
    ...(earlier && defaultsFromBase(earlier, task, length, both)),
    ...(earlier && size === "fast" && FROM_BASE.narrowed),
    ...tuning,
    ...(earlier && inheritedFrom(earlier, settings, task)),
    ...givenIn(settings),
  } as TaskSettings;
  if (task === "lm" && resolved.layers === 0) {
    throw new SpanletError(
      "A language model needs a recurrent layer. Set --layers to 1 or more, or start from a model that has one.",
    );
  }
  return resolved;
}

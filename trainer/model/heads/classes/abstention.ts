import { deviation, group, mean, quantile, transpose } from "d3-array";
import { Featurizer } from "../../../../shared/embedder/featurizer.ts";
import type { ModelParts } from "../../../../shared/file/manifest.ts";
import { describeNetwork } from "../../../../shared/file/spec.ts";
import { familiarityOf, PretrainedMeans } from "../../../../shared/heads/classes/familiarity.ts";
import { type Abstention, type ClassesHead, centroidNames } from "../../../../shared/heads/classes/head.ts";
import { store, type Tensors } from "../../../../shared/onnx/tensor.ts";
import type { EncodedText } from "../../../corpus/corpus.ts";
import { textKey } from "../../../corpus/privacy.ts";
import { quantised } from "../../../export/int8.ts";
import { DEFAULTS } from "../../../settings/defaults.ts";

/** A mean gains little from more texts than this. */
const ENOUGH_TEXTS = 200;

/**
 * The centre of the training texts, and each class's mean direction from there. A class with a single text gets none,
 * since its centroid would be that text's own vector.
 */
export function centroidTensors(head: ClassesHead, texts: readonly EncodedText[], parts: ModelParts): Tensors {
  const means = new PretrainedMeans(new Featurizer(describeNetwork(parts).embedder, parts.tensors), parts.tensors);
  const { width } = means;
  if (width === 0) return {};
  function meanOf(some: readonly EncodedText[], centre?: Float32Array): Float32Array {
    const sample = some.filter((_, i) => i % Math.ceil(some.length / ENOUGH_TEXTS) === 0);
    const sum = new Float32Array(width);
    for (const { source } of sample) {
      for (const [i, value] of means.directionOf(source, centre).entries()) sum[i] += value / sample.length;
    }
    return sum;
  }

  const centre = meanOf(texts);
  const centroids = new Float32Array(head.labels.length * width);
  const labelled = texts.flatMap((text) => (text.example.labels ?? []).map((label) => ({ label, text })));
  for (const [label, members] of group(labelled, (one) => one.label)) {
    const own = members.map(({ text }) => text);
    const first = textKey(own[0].source.text);
    if (own.every(({ source }) => textKey(source.text) === first)) continue;
    centroids.set(meanOf(own, centre), head.labels.indexOf(label) * width);
  }
  const names = centroidNames(head);
  // Only a row's direction matters, so its scale is left out.
  const table = quantised({ name: names.table, shape: [head.labels.length, width], channels: 0 }, centroids);
  return { [names.centre]: store("float32", centre, [width]), [names.table]: table[names.table] };
}

/** From the signals of held-out texts: how to add them up, and the sum that only a few of those texts fall below. */
export function fitAbstention(signals: readonly number[][]): Abstention | undefined {
  if (signals.length === 0) return undefined;
  const columns = transpose(signals);
  const scale = {
    means: columns.map((values) => mean(values) ?? 0),
    deviations: columns.map((values) => deviation(values) ?? 0),
  };
  return { ...scale, threshold: quantile(signals, DEFAULTS.refusedShare, (one) => familiarityOf(one, scale)) ?? 0 };
}

import { type ClassesHead, ngramNames } from "../../../../shared/heads/classes/head.ts";
import { type Bag, NgramIndex } from "../../../../shared/heads/classes/ngrams.ts";
import { MOST_LABELS } from "../../../check/learnable.ts";
import type { TrainingExample } from "../../../corpus/dataset.ts";
import { MASKED, type SoftTargets } from "../../shard.ts";
import type { HeadSource, Objective } from "../kind.ts";
import { labelSet } from "../labels.ts";
import { centroidTensors } from "./abstention.ts";
import { calibrate } from "./calibration.ts";
import { ngramTensors, withNgramDropout } from "./ngrams.ts";

function softTargets(examples: readonly TrainingExample[], labels: readonly string[]): SoftTargets {
  const residuals = new Float32Array(examples.length * labels.length);
  const mask = new Float32Array(residuals.length);
  examples.forEach(({ labels: chosen, probabilities, conclusive }, row) => {
    for (let column = 0, at = row * labels.length; probabilities && column < labels.length; column++, at++) {
      const probability = probabilities.get(labels[column]);
      if (probability !== undefined) residuals[at] = Number(chosen?.includes(labels[column])) - probability;
      else if (!conclusive) mask[at] = MASKED;
    }
  });
  return { residuals, mask };
}

export function objective(source: HeadSource<ClassesHead>): Objective<ClassesHead> {
  const { name = "classes", corpus, teacher, earlier, base } = source;
  const given = corpus.texts.map(({ example: { labels = [] } }) => labels);
  const labels = labelSet(
    [...given.flat(), ...(teacher?.classes ?? []), ...(source.labels?.classes ?? [])],
    earlier?.head.labels,
    MOST_LABELS.classify,
  );
  const multiLabel =
    earlier?.head.threshold !== undefined ||
    teacher?.multiLabel ||
    source.labels?.multiLabel ||
    given.some(({ length }) => length !== 1);
  // The blend and the threshold are only what the dev scores of each epoch use. Calibration replaces them.
  const head: ClassesHead = {
    kind: "classes",
    name,
    labels,
    blend: { network: 0.5, ngrams: 0.5, bias: 0 },
    ...(multiLabel && { threshold: 0.3 }),
    ...((earlier?.head.normalised || (base && !base.manifest.encoder)) && { normalised: true }),
    // Beside tags, whose states must each describe their own token, the mean does better than the maximum.
    pooling: earlier ? earlier.head.pooling : source.kinds?.includes("tags") ? "mean" : undefined,
  };
  const tensors = ngramTensors(head, source);
  const index = new NgramIndex(head, tensors);
  const bags = new Map(corpus.texts.map((text) => [text, index.bagOf(text.source)]));
  const goldOf = ({ labels: own = [] }: TrainingExample): number | number[] =>
    multiLabel ? labels.map((label) => Number(own.includes(label))) : labels.indexOf(own[0]);

  return {
    head,
    tensors,
    summarise: (parts) => centroidTensors(head, corpus.texts, parts),
    calibrate: (heldOut) => calibrate(head, heldOut),
    targets(passages, random) {
      const texts = passages.map(({ segments }) => segments[0].text);
      const examples = texts.map(({ example }) => example);
      return {
        gold: new Int32Array(examples.flatMap(goldOf)),
        count: examples.length,
        soft: teacher && softTargets(examples, labels),
        bags: {
          [ngramNames(head).table]: withNgramDropout(
            texts.map((text) => bags.get(text) as Bag),
            random,
          ),
        },
      };
    },
  };
}

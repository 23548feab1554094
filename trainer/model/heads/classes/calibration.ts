import { Branches, logitsOf, probabilitiesOf, type Scored } from "../../../../shared/heads/classes/branches.ts";
import { Signals } from "../../../../shared/heads/classes/familiarity.ts";
import type { ClassesHead } from "../../../../shared/heads/classes/head.ts";
import { scoreClasses } from "../../../evaluation/scoring/classes.ts";
import type { HeldOut } from "../kind.ts";
import { fitAbstention } from "./abstention.ts";

/** Pulls the blend towards the even one, so that a small dev set with no mistakes cannot make every score 1. */
const PRIOR = 2;

const THRESHOLDS = [0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15];

type Gold = readonly (readonly string[])[];

function negativeLogLikelihood(head: ClassesHead, scored: readonly Scored[], gold: Gold): number {
  let loss = 0;
  scored.forEach((one, i) => {
    probabilitiesOf(logitsOf(one, head), head.threshold !== undefined).forEach((probability, label) => {
      if (gold[i].includes(head.labels[label])) loss -= Math.log(probability + 1e-9);
      else if (head.threshold !== undefined) loss -= Math.log(1 - probability + 1e-9);
    });
  });
  return loss;
}

/** A compass search. The cost is convex and has at most three unknowns. */
function fitBlend(head: ClassesHead, scored: readonly Scored[], gold: Gold): ClassesHead["blend"] {
  const free =
    head.threshold === undefined ? (["network", "ngrams"] as const) : (["network", "ngrams", "bias"] as const);
  const cost = (blend: ClassesHead["blend"]): number =>
    negativeLogLikelihood({ ...head, blend }, scored, gold) +
    PRIOR * free.reduce((sum, key) => sum + (blend[key] - head.blend[key]) ** 2, 0);
  let best = { blend: head.blend, cost: cost(head.blend) };
  for (let step = 1 / 4; step > 1 / 100; ) {
    const before = best;
    for (const key of free) {
      for (const change of [step, -step]) {
        const blend = { ...best.blend, [key]: best.blend[key] + change };
        const tried = { blend, cost: key === "bias" || blend[key] >= 0 ? cost(blend) : Number.POSITIVE_INFINITY };
        if (tried.cost < best.cost) best = tried;
      }
    }
    if (best === before) step /= 2;
  }
  return best.blend;
}

/** Fits the blend of a classifier's branches so that its scores are probabilities, when it abstains, and its threshold for the best F1. */
export async function calibrate(start: ClassesHead, heldOut: readonly HeldOut[]): Promise<ClassesHead> {
  const folds: Scored[][] = [];
  for (const { runtime, examples } of heldOut) {
    folds.push(await new Branches(start, runtime).score(examples.map(({ text }) => text)));
  }
  const scored = folds.flat();
  const gold = heldOut.flatMap(({ examples }) => examples.map(({ labels = [] }) => labels));
  const blended = { ...start, blend: fitBlend(start, scored, gold) };
  const signals = heldOut.flatMap(({ runtime, examples }, fold) => {
    const own = new Signals(blended, runtime);
    // A text of a class that the model lacks is one that it should refuse.
    const inScope = examples.map(({ labels = [] }) => labels.every((label) => start.labels.includes(label)));
    return folds[fold].flatMap((one, i) =>
      inScope[i] && one.tokens.starts.length > 0 ? [own.of(one, logitsOf(one, blended))] : [],
    );
  });
  const head = { ...blended, abstention: fitAbstention(signals) };
  if (head.threshold === undefined) return head;

  const probabilities = scored.map((one) => probabilitiesOf(logitsOf(one, head), true));
  const f1s = THRESHOLDS.map((threshold) => {
    const selected = probabilities.map((row) => head.labels.filter((_, label) => row[label] >= threshold));
    return scoreClasses(gold, selected).f1;
  });
  return { ...head, threshold: THRESHOLDS[f1s.indexOf(Math.max(...f1s))] };
}

// What `train` refuses. `check` asks the same functions, so that the two cannot disagree.

import { SpanletError } from "../../shared/errors.ts";
import type { Task } from "../../shared/model.ts";
import { countLabels, type Example } from "../data/example.ts";
import { type Problems, quote } from "../data/problems.ts";
import { splitExamples } from "../data/split.ts";
import { suitedTo, taskOf } from "../data/task.ts";
import { whole } from "../system/terminal.ts";

/** The most labels that a model of each task can have. A CRF's cost grows with the square of its labels. */
export const MOST_LABELS = { ner: 500, classify: 2000, lm: Infinity } as const;

/** Throws if no model can be trained on these examples, which must already suit the task. */
export function refuseUnlearnable(task: Task, examples: readonly Example[], source: string): void {
  const labels = [...countLabels(examples, task === "ner" ? "spans" : "labels").keys()];
  if (task === "ner" && labels.length === 0) {
    throw new SpanletError(
      `${source} marks no entities, so there is nothing to learn. Mark some, or check --map-label.`,
    );
  }
  if (task === "classify" && labels.length < 2) {
    throw new SpanletError(
      `${source} has only the class ${quote(labels[0] ?? "")}. Add another, or check --label-column.`,
    );
  }
  if (labels.length > MOST_LABELS[task]) {
    throw new SpanletError(
      `${source} has ${whole(labels.length)} labels (${labels.slice(0, 3).map(quote).join(", ")}, ...), and the limit ` +
        `is ${whole(MOST_LABELS[task])}. If these are not labels, name the right column with --label-column.`,
    );
  }
}

/** A fifth of a small set, a tenth of a larger one, and no more than it takes to measure well. */
export function devShare(examples: readonly Example[], task: Task): number {
  const characters = examples.reduce((sum, { text }) => sum + text.length, 0);
  const enough = task === "lm" ? 300_000 / characters : 10_000 / examples.length;
  return Math.min(examples.length < 500 ? 0.2 : 0.1, enough);
}

/** With more different texts than this and no groups, a split is always found, and so is not tried. */
const SURELY_SPLITTABLE = 2000;

/** Adds to `problems` whatever would stop `train` on this training and dev data. */
export function checkLearnable(train: readonly Example[], dev: readonly Example[], problems: Problems): void {
  if (train.length === 0) return;
  const task = taskOf(train);
  const attempt = (kind: "unlearnable" | "unsplittable", step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!(error instanceof SpanletError)) throw error;
      problems.add(kind, { file: train[0].origin.file, line: 1 }, error.message);
    }
  };
  attempt("unlearnable", () => {
    suitedTo(task, dev);
    refuseUnlearnable(task, suitedTo(task, train), "the data");
  });
  const texts = new Set<string>();
  const many = train.some(({ text }) => texts.add(text).size > SURELY_SPLITTABLE);
  if (dev.length > 0 || (many && train.every(({ group }) => group === undefined))) return;
  const share = devShare(train, task);
  attempt("unsplittable", () => splitExamples(train, [1 - share, share], 0));
}

import { SpanletError } from "../../shared/errors.ts";
import { outermost } from "../../shared/heads/tags/nesting.ts";
import type { Task } from "../../shared/model.ts";
import type { Example } from "./example.ts";
import { place } from "./problems.ts";

const NEEDS = {
  ner: { field: "spans", what: "entities" },
  classify: { field: "labels", what: "classes" },
} as const;

/** Whether every text has both entities and classes, which a tagger with both heads learns from. */
export const withBothLabels = (examples: readonly Example[]): boolean =>
  examples.length > 0 && examples.every(({ spans, labels }) => spans && labels);

export const withoutInnerSpans = (examples: readonly Example[]): Example[] =>
  examples.map((example) => (example.spans ? { ...example, spans: outermost(example.spans) } : example));

/** The task that the labels suggest. Data with both entities and classes is a tagger's. */
export function taskOf(examples: readonly Example[]): Task {
  if (examples.some(({ spans }) => spans)) return "ner";
  return examples.some(({ labels }) => labels) ? "classify" : "lm";
}

/** The examples with only the labels that a task uses. It throws if any of them lacks those. A tagger may `keepClasses`. */
export function suitedTo(task: Task, examples: readonly Example[], keepClasses = false): Example[] {
  if (task === "lm") return examples.map((example) => ({ ...example, spans: undefined, labels: undefined }));
  const { field, what } = NEEDS[task];
  const lacking = examples.find((example) => !example[field]);
  if (lacking) {
    throw new SpanletError(
      `${place(lacking.origin)}: this text is not labelled with ${what}, which the task "${task}" needs. If the file ` +
        'has them, "spanlet check" shows how it was read, and --format or --label-column corrects that.',
    );
  }
  if (task === "ner" && keepClasses) return [...examples];
  const other = field === "spans" ? "labels" : "spans";
  return examples.map((example) => (example[other] ? { ...example, [other]: undefined } : example));
}

// What the page says about a model.

import type { ModelSummary } from "../../index.ts";
import { element } from "./dom.ts";
import { markOf } from "./views.ts";

interface Task {
  readonly does: string;
  readonly hint: string;
  /** In English. A tagger or a classifier has none, since only a text of its own domain shows what it can do. */
  readonly sample?: string;
}

const AS_YOU_TYPE = "It runs as you type.";

export const TASKS: Record<ModelSummary["task"], Task> = {
  ner: { does: "Finds entities in a text.", hint: AS_YOU_TYPE },
  classify: { does: "Gives a text a class.", hint: AS_YOU_TYPE },
  lm: {
    does: "Continues a text.",
    hint: "Ctrl+Enter continues the text. A [MASK] in it is filled.",
    sample: "The city",
  },
  "fill-mask": {
    does: "Guesses a missing word.",
    hint: "It fills the [MASK] as you type.",
    sample: "Oslo is the [MASK] of Norway.",
  },
  summarize: {
    does: "Summarises a text.",
    hint: "Ctrl+Enter summarises the text.",
    sample:
      "The city council voted on Tuesday to close the old harbour road to cars from next spring. Shop owners had " +
      "feared losing customers, but a trial last summer brought more visitors, not fewer. Buses and deliveries will " +
      "still be allowed in the morning. The council will review the closure after two years.",
  },
  qa: {
    does: "Finds the answer to a question in a text.",
    hint: "It answers as you type.",
    sample: "Anna Berg has run a bakery in Oslo since 2019.",
  },
};

/** What the field's usual abbreviations stand for. */
const MEANINGS = new Map(
  Object.entries({
    PER: "person",
    LOC: "place",
    ORG: "organisation",
    MISC: "other name",
    GPE: "country or city",
    EVT: "event",
    PRO: "product",
    CARD: "payment card",
    IBAN: "bank account",
    ID: "identity or account number",
    IP: "IP address",
    SECRET: "password or key",
    DOB: "date of birth",
  }),
);

const ENGINES = new Map([
  ["simd", "Spanlet's WebAssembly kernels"],
  ["onnxruntime", "ONNX Runtime"],
  ["transformers", "Transformers.js"],
]);

/** A longer list is folded away. */
const MOST_LABELS = 12;

export const sampleOf = ({ sample, task, language = "en" }: ModelSummary): string =>
  sample ?? (/^en\b/i.test(language) ? TASKS[task].sample : undefined) ?? "";

function languageName(tag: string): string {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}

function list(title: string, items: readonly HTMLElement[]): HTMLElement[] {
  if (items.length === 0) return [];
  if (items.length <= MOST_LABELS) return [element("p", "labels", `${title}:`, ...items)];
  return [
    element("details", "", element("summary", "", `${title} (${items.length})`), element("p", "labels", ...items)),
  ];
}

export function aboutView(model: ModelSummary): HTMLElement[] {
  const { task, labels, description, language, engine, licence } = model;
  const [entities, classes = []] = task === "ner" ? [labels, model.classes] : [[], labels];
  const does = model.classes ? "Gives a text a class, and finds the entities in it." : TASKS[task].does;
  const facts = [
    language && `Language: ${languageName(language)}.`,
    model.nested && "An entity may lie inside another.",
    `It runs on ${ENGINES.get(engine) ?? engine}.`,
    licence && `Licence: ${licence}.`,
  ];
  const explained = (label: string): HTMLElement =>
    element(
      "span",
      "",
      markOf("span", labels.indexOf(label), label),
      MEANINGS.has(label) ? ` ${MEANINGS.get(label)}` : "",
    );
  return [
    element("p", "", element("span", "description", description ?? does), ` ${facts.filter(Boolean).join(" ")}`),
    ...list("Entities", entities.map(explained)),
    ...list(
      "Classes",
      classes.map((label) => element("span", "class", label)),
    ),
  ];
}

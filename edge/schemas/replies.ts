import * as z from "zod/mini";
import { OFFSET_UNITS } from "../../shared/text/offsets.ts";
import { described, strings } from "./fields.ts";

// The routes are typed by these schemas, so the compiler keeps `/openapi.json` true to them.

const mapping = () =>
  z.optional(
    described("With numbered placeholders: the value of each, over all the texts.", z.record(z.string(), z.string())),
  );

function resultSchemas() {
  const score = described("A probability.", z.number());
  const entity = z.object({ text: z.string(), label: z.string(), start: z.int(), end: z.int(), score });
  const answer = z.object({
    text: described("Empty if there is none.", z.string()),
    start: z.int(),
    end: z.int(),
    score,
  });
  const classification = z.object({
    label: described(
      'Null for a blank text, and for one that "abstain" or "min_score" refuses.',
      z.nullable(z.string()),
    ),
    score: z.nullable(score),
    labels: described("Every class, the likeliest first.", z.array(z.object({ label: z.string(), score }))),
    selected: z.optional(described("From a multi-label model: the labels that apply.", strings())),
  });
  const tagging = z.object({
    entities: described(
      "In order. Ranges are half-open. Only a nested model's overlap: one may lie inside another, which it follows.",
      z.array(entity),
    ),
    tags: z.optional(described('For "tokens": an IOB2 tag for each, which marks the outermost entities.', strings())),
    inner_tags: z.optional(described("From a nested model: such tags for each further depth.", z.array(strings()))),
    redacted: z.optional(described('With "redact": the text with a placeholder for each span.', z.string())),
    mapping: mapping(),
  });
  return [
    tagging,
    z.extend(tagging, classification.shape),
    classification,
    z.object({
      text: described("What follows the prompt, or the summary.", z.string()),
      samples: z.optional(strings()),
    }),
    z.object({ fills: z.array(z.object({ text: z.string(), score })) }),
    z.extend(answer, { answers: z.optional(described('With "top_k": the likeliest first.', z.array(answer))) }),
  ] as const;
}

export const predictReply = z.lazy(() => {
  const head = { model: z.string(), offsets: z.optional(z.enum(OFFSET_UNITS)) };
  const results = resultSchemas();
  const [tagging, both, classification, generation, fills, answer] = results;
  return z.union([
    z.extend(tagging, head),
    z.extend(both, head),
    z.extend(classification, head),
    z.extend(answer, head),
    z.extend(generation, head),
    z.extend(fills, head),
    z.object({ ...head, results: z.array(z.union(results)), mapping: mapping() }),
  ]);
});

export const tokenEvent = z.lazy(() =>
  z.object({
    text: described("What the token adds to the text. It may be empty.", z.string()),
    sample: z.int(),
    finish: z.optional(described("On a sample's last event: why it ended.", z.enum(["length", "stop"]))),
  }),
);

export const modelSummary = z.lazy(() =>
  z.object({
    name: z.string(),
    task: z.enum(["ner", "classify", "lm", "fill-mask", "summarize", "qa"]),
    labels: described("A tagger's kinds of entity, or a classifier's classes.", z.readonly(strings())),
    classes: z.optional(described("The classes of a tagger that also classifies each text.", z.readonly(strings()))),
    nested: z.optional(described("Set if a tagger finds entities inside entities.", z.boolean())),
    can_abstain: z.optional(described('Set if its classes have a threshold for "abstain".', z.boolean())),
    engine: z.string(),
    scores: described("On dev data, when it was trained.", z.record(z.string(), z.number())),
    description: z.optional(described("What it is for.", z.string())),
    language: z.optional(described("The language of the text that it is for, as a BCP 47 tag.", z.string())),
    sample: z.optional(described("A text to try it on.", z.string())),
    licence: z.optional(z.string()),
    credit: z.optional(described("The attribution that its licence asks for.", z.string())),
    hash: described('"sha256:" and the digest of its file.', z.string()),
    rules_hash: z.optional(described("The same of its rules file, if it has one.", z.string())),
  }),
);

export const modelList = z.lazy(() =>
  z.object({
    models: z.array(modelSummary),
    unavailable: z.optional(
      described(
        "Forwarded models that cannot be used now.",
        z.array(z.object({ name: z.string(), error: z.string() })),
      ),
    ),
  }),
);

export type ModelList = z.output<typeof modelList>;
export type PredictReply = z.output<typeof predictReply>;
export type Result = z.output<ReturnType<typeof resultSchemas>[number]>;
export type TokenEvent = z.output<typeof tokenEvent>;
export type ModelSummary = z.output<typeof modelSummary>;

import * as z from "zod/mini";
import { between, described, strings } from "../../schemas/fields.ts";

/** A replacement is written once for each entity, so a long one could make a reply far larger than its request. */
const LONGEST_REPLACEMENT = 256;

/** Clients send null for what they leave unset. */
const unset = <Schema extends z.ZodMiniType>(schema: Schema) => z.nullish(schema);

export const analyzeRequest = z.lazy(() =>
  z.strictObject({
    text: described("A text, or several. The reply to several has a list for each.", z.union([z.string(), strings()])),
    language: described("It must be the model's language, if the model states one.", z.string()),
    entities: unset(described("Only these types are looked for.", strings())),
    score_threshold: unset(described("Results that score less are left out.", between(z.number(), 0, 1))),
    allow_list: unset(described("Results with exactly one of these texts are left out.", strings())),
    correlation_id: unset(described("Comes back as X-Correlation-Id.", z.string().check(z.regex(/^[ -~]{0,200}$/)))),
    allow_list_match: unset(described('Only "exact" is supported.', z.string())),
    return_decision_process: unset(described("Only false is supported.", z.boolean())),
    context: unset(described("Only an empty list is supported.", strings())),
    ad_hoc_recognizers: unset(described("Only an empty list is supported.", z.array(z.unknown()))),
  }),
);

export type AnalyzeRequest = z.output<typeof analyzeRequest>;

const operator = () =>
  z.discriminatedUnion("type", [
    z.strictObject({
      type: z.literal("replace"),
      new_value: unset(z.string().check(z.maxLength(LONGEST_REPLACEMENT))),
    }),
    z.strictObject({ type: z.enum(["redact", "keep"]) }),
    z.strictObject({
      type: z.literal("mask"),
      masking_char: z.string().check(z.regex(/^.?$/su)),
      chars_to_mask: z.int(),
      from_end: z.boolean(),
    }),
    z.strictObject({
      type: z.literal("hash"),
      hash_type: z.optional(z.enum(["sha256", "sha512"])),
      salt: z.optional(z.string().check(z.minLength(16), z.maxLength(LONGEST_REPLACEMENT))),
    }),
  ]);

export type Operator = z.output<ReturnType<typeof operator>>;

const offset = () => z.int().check(z.gte(0));

export const anonymizeRequest = z.lazy(() =>
  z.strictObject({
    text: z.string(),
    // A result may have further fields that only describe it, as Presidio's own do.
    analyzer_results: z.array(
      z.object({ entity_type: z.string().check(z.minLength(1)), start: offset(), end: offset(), score: z.number() }),
    ),
    anonymizers: unset(
      described(
        "For each type, or for DEFAULT: replace, redact, mask, hash or keep.",
        z.record(z.string(), operator()),
      ),
    ),
  }),
);

export type AnonymizeRequest = z.output<typeof anonymizeRequest>;

export type AnalyzerResult = AnonymizeRequest["analyzer_results"][number];

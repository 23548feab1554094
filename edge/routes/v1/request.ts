import * as z from "zod/mini";
import type { Input, Model } from "../../../shared/model.ts";
import { PLACEHOLDER_STYLES } from "../../../shared/rules/select.ts";
import { OFFSET_UNITS } from "../../../shared/text/offsets.ts";
import { refusal } from "../../http/errors.ts";
import { between, described, samplingFields, strings } from "../../schemas/fields.ts";
import type { ModelSummary } from "../../schemas/replies.ts";

const inputFields = () => ({
  text: described("A text of any length. A language model fills its [MASK], or else continues it.", z.string()),
  texts: described('Several texts. The reply then has "results", one for each.', strings()),
  tokens: described("One sentence, already cut. A tagger gives each token a tag.", strings()),
  offsets: described('What "start" and "end" count; utf16 by default.', z.enum(OFFSET_UNITS)),
});

const taggerFields = () => ({
  labels: described("Only entities with these labels are returned.", strings()),
  redact: described(
    'Adds "redacted": the text with [LABEL] for all that was found under the labels returned, or under these labels.',
    z.union([z.boolean(), strings()]),
  ),
  placeholders: described(
    '"numbered" writes [PER_1] in place of [PER], and adds the "mapping" that restores the text.',
    z.enum(PLACEHOLDER_STYLES),
  ),
  mapping: described(
    'The "mapping" of an earlier reply. Its values keep their placeholders, and are hidden wherever they stand.',
    z.record(z.string(), z.string()),
  ),
});

function confidenceFields() {
  const min_score = described(
    "Entities that score less are neither returned nor redacted. If the best class scores less, the label is null.",
    between(z.number(), 0, 1),
  );
  const abstain = described(
    "The label is null for a text that is unlike the training data. A reader gives an empty answer if that is likeliest.",
    z.boolean(),
  );
  return { ...only(["ner", "classify"], { min_score }), ...only(["classify", "qa"], { abstain }) };
}

const readerFields = () => ({ question: described("What a reader answers from each text.", z.string()) });

/** The fields that suit only some tasks. */
const owners = new Map<string, readonly Model["task"][]>();

function only<Fields extends object>(tasks: readonly Model["task"][], fields: Fields): Fields {
  for (const field of Object.keys(fields)) owners.set(field, tasks);
  return fields;
}

function languageFields() {
  const { maxTokens, minTokens, maxLength, minLength, topK, topP, targets, ...same } = samplingFields();
  const lengths = { max_tokens: maxTokens, min_tokens: minTokens, max_length: maxLength, min_length: minLength };
  const stream = described("Sends each token as a server-sent event.", z.boolean());
  return {
    ...only(["lm", "summarize"], { ...lengths, top_p: topP, ...same, stream }),
    ...only(["lm", "fill-mask", "summarize", "qa"], { top_k: topK }),
    ...only(["lm", "fill-mask"], { targets }),
  };
}

/** Like every schema here it is lazy, so that start-up builds none. */
export const predictRequest = z.lazy(() =>
  z.partial(
    z.strictObject({
      ...inputFields(),
      ...only(["ner"], taggerFields()),
      ...confidenceFields(),
      ...languageFields(),
      ...only(["qa"], readerFields()),
    }),
  ),
);

export type PredictRequest = z.output<typeof predictRequest>;

export const isTextAlone = (body: unknown): body is PredictRequest =>
  typeof (body as PredictRequest | null)?.text === "string" && Object.keys(body as object).length === 1;

const KINDS: Record<Model["task"], string> = {
  ner: "a tagger",
  classify: "a classifier",
  lm: "a language model",
  "fill-mask": "a mask filler",
  summarize: "a summariser",
  qa: "a reader",
};

/** A field that was passed over in silence, such as `redact`, would give a reply that only looks right. */
export function refuseUnsuited(request: PredictRequest, { name, task, classes }: ModelSummary): void {
  for (const field of Object.keys(request) as (keyof PredictRequest)[]) {
    const owner = owners.get(field);
    if (!owner || owner.includes(task) || (classes && owner.includes("classify")) || request[field] === false) continue;
    throw refusal(422, `"${field}" is for ${KINDS[owner[0]]}, and ${name} is ${KINDS[task]}. Leave it out.`);
  }
}

export function inputsOf({ text, texts, tokens }: PredictRequest): readonly Input[] {
  const given = [text === undefined ? undefined : [text], texts, tokens && [{ tokens }]].filter(
    (one) => one !== undefined,
  );
  if (given.length === 1) return given[0];
  const count = given.length === 0 ? "none" : "more than one";
  throw refusal(
    422,
    `The body has ${count} of "text", "texts" and "tokens". Send one, as {"text": "Anna lives in Oslo"}.`,
  );
}

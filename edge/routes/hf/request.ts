import * as z from "zod/mini";
import { DEFAULTS } from "../../../shared/heads/language/options.ts";
import type { GenerateOptions } from "../../../shared/model.ts";
import { samplingFields, strings } from "../../schemas/fields.ts";

type Nullish<Shape extends z.core.$ZodShape> = {
  [Key in keyof Shape]: z.ZodMiniOptional<z.ZodMiniNullable<Shape[Key]>>;
};

/** These clients send null for what is unset, and fields meant for other servers, which are passed over. */
const lenient = <Shape extends z.core.$ZodShape>(shape: Shape): Nullish<Shape> =>
  Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, z.nullish(field)])) as Nullish<Shape>;

const texts = () => z.union([z.string(), strings()]);

function generationFields() {
  const { maxTokens, minTokens, maxLength, minLength, samples, beams, temperature, topK, topP, seed, stop } =
    samplingFields();
  return lenient({
    max_new_tokens: maxTokens,
    min_new_tokens: minTokens,
    max_length: maxLength,
    min_length: minLength,
    num_return_sequences: samples,
    num_beams: beams,
    temperature,
    top_k: topK,
    top_p: topP,
    seed,
    stop: z.union([stop.def.element, stop]),
    do_sample: z.boolean(),
    return_full_text: z.boolean(),
  });
}

const parameters = z.lazy(() =>
  z.object({
    ...generationFields(),
    ...lenient({
      aggregation_strategy: z.enum(["none", "simple", "first", "average", "max"]),
      ignore_labels: strings(),
      function_to_apply: z.enum(["sigmoid", "softmax", "none"]),
      targets: z.union([z.string(), samplingFields().targets]),
      details: z.boolean(),
      handle_impossible_answer: z.boolean(),
      generate_parameters: z.object(generationFields()),
    }),
  }),
);

export const inferenceRequest = z.lazy(() => {
  const asked = z.object({ question: z.string(), context: z.string() });
  const inputs = z.union([z.string(), strings(), asked, z.array(asked)]);
  return z.object({ inputs, ...lenient({ parameters, stream: z.boolean() }) });
});

/** OpenAI's shape. The JavaScript client also puts its own parameters at the top of it. */
export const completionRequest = z.lazy(() => {
  const { maxTokens, samples } = samplingFields();
  const stream_options = z.object(lenient({ include_usage: z.boolean() }));
  const own = lenient({ max_tokens: maxTokens, n: samples, echo: z.boolean(), stream: z.boolean(), stream_options });
  return z.object({ prompt: texts(), ...generationFields(), ...own });
});

export type Parameters = z.output<typeof parameters>;
export type InferenceRequest = z.output<typeof inferenceRequest>;
export type CompletionRequest = z.output<typeof completionRequest>;

export const listOf = (value: string | readonly string[]): readonly string[] =>
  typeof value === "string" ? [value] : value;

export const samplingOf = (given: Parameters): GenerateOptions => ({
  maxTokens: given.max_new_tokens ?? undefined,
  minTokens: given.min_new_tokens ?? undefined,
  maxLength: given.max_length ?? undefined,
  minLength: given.min_length ?? undefined,
  samples: given.num_return_sequences ?? undefined,
  beams: given.num_beams ?? undefined,
  temperature:
    given.do_sample === false ? 0 : (given.temperature ?? (given.do_sample ? DEFAULTS.temperature : undefined)),
  topK: given.top_k ?? undefined,
  topP: given.top_p ?? undefined,
  seed: given.seed ?? undefined,
  stop: listOf(given.stop ?? []),
});

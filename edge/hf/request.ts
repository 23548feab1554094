import * as z from "zod/mini";
import type { GenerateOptions } from "../../shared/model.ts";
import { samplingFields, strings } from "../fields.ts";

type Nullish<Shape extends z.core.$ZodShape> = {
  [Key in keyof Shape]: z.ZodMiniOptional<z.ZodMiniNullable<Shape[Key]>>;
};

/** These clients send null for what is unset, and fields meant for other servers, which are passed over. */
const lenient = <Shape extends z.core.$ZodShape>(shape: Shape): Nullish<Shape> =>
  Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, z.nullish(field)])) as Nullish<Shape>;

const texts = () => z.union([z.string(), strings()]);

function generationFields() {
  const { maxTokens, temperature, topK, topP, seed, stop } = samplingFields();
  return lenient({
    max_new_tokens: maxTokens,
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
    }),
  }),
);

export const inferenceRequest = z.lazy(() =>
  z.object({ inputs: texts(), ...lenient({ parameters, stream: z.boolean() }) }),
);

/** OpenAI's shape. The JavaScript client also puts its own parameters at the top of it. */
export const completionRequest = z.lazy(() => {
  const { maxTokens, samples } = samplingFields();
  const own = lenient({ max_tokens: maxTokens, n: samples, echo: z.boolean(), stream: z.boolean() });
  return z.object({ prompt: texts(), ...generationFields(), ...own });
});

export type Parameters = z.output<typeof parameters>;
export type InferenceRequest = z.output<typeof inferenceRequest>;
export type CompletionRequest = z.output<typeof completionRequest>;

export const listOf = (value: string | readonly string[]): readonly string[] =>
  typeof value === "string" ? [value] : value;

export const samplingOf = (given: Parameters): GenerateOptions => ({
  maxTokens: given.max_new_tokens ?? undefined,
  temperature: given.do_sample === false ? 0 : (given.temperature ?? undefined),
  topK: given.top_k ?? undefined,
  topP: given.top_p ?? undefined,
  seed: given.seed ?? undefined,
  stop: listOf(given.stop ?? []),
});

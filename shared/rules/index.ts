import { SpanletError } from "../errors.ts";
import type { Model, Tagger } from "../model.ts";
import { type CompiledRules, compileRules } from "./read.ts";
import { ruledTagger } from "./ruled-tagger.ts";

export { type Redaction, type SelectOptions, selectEntities } from "./select.ts";

export async function applyRules(model: Model, rules: CompiledRules, name: string): Promise<Tagger> {
  if (model.task !== "ner") {
    throw new SpanletError(`${name} adds entities, but its model is not a tagger. Use it with one that is.`);
  }
  const regex = rules.regexes.length > 0 ? await import("./regex.ts") : undefined;
  return ruledTagger(model, rules, regex?.regexFinder);
}

/**
 * A tagger that also follows the rules in `text`, a JSON object on each line. `name` is what error messages call them.
 *
 * ```ts
 * const tagger = await withRules(await loadModel(bytes), '{"label": "ORG", "phrases": ["Acme"]}');
 * ```
 */
export const withRules = async (model: Model, text: string, name = "rules"): Promise<Tagger> =>
  applyRules(model, await compileRules(text, name), name);

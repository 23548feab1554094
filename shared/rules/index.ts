import { SpanletError } from "../errors.ts";
import type { ModelFile } from "../file/model-file.ts";
import type { Model, Tagger } from "../model.ts";
import { isRecogniser, RECOGNISER_LABELS } from "../recognisers/names.ts";
import { type CompiledRules, needsRecognisers, ruledTagger } from "./ruled-tagger.ts";

export { type Redaction, type SelectOptions, selectEntities } from "./select.ts";

export async function applyRules(model: Model, rules: CompiledRules, name: string): Promise<Tagger> {
  if (model.task !== "ner") {
    throw new SpanletError(`${name} adds entities, but its model is not a tagger. Use it with one that is.`);
  }
  const library = needsRecognisers(rules) ? (await import("../recognisers/index.ts")).recognisers : undefined;
  return ruledTagger(model, rules, library);
}

/** The rules that a model file brings with it, if it has any. */
export function ownRules({ manifest, name }: ModelFile): CompiledRules | undefined {
  const { recognisers = [] } = manifest;
  if (recognisers.length === 0) return undefined;
  const rules = recognisers.map((recogniser) => {
    if (isRecogniser(recogniser)) return { recogniser, label: RECOGNISER_LABELS[recogniser] };
    throw new SpanletError(`${name} is too new: it has the recogniser "${recogniser}". Upgrade Spanlet.`);
  });
  return { actions: [], phrases: new ArrayBuffer(0), regexes: [], recognisers: rules };
}

/** A model with the recognisers that its file names. Their libraries are loaded only if there are any. */
export async function withOwnRules<M extends Model>(model: M, file: ModelFile): Promise<M | Tagger> {
  const rules = ownRules(file);
  return rules ? applyRules(model, rules, file.name) : model;
}

/** Compiles a rules file. The compiler and its schema library are loaded only now, as most programs have no rules. */
export const readRules = async (text: string, name: string): Promise<CompiledRules> =>
  (await import("./compile.ts")).compileRules(text, name);

/**
 * A tagger that also follows the rules in `text`, a JSON object on each line. `name` is what error messages call them.
 *
 * ```ts
 * const tagger = await withRules(await loadModel(bytes), '{"label": "ORG", "phrases": ["Acme"]}');
 * ```
 */
export async function withRules(model: Model, text: string, name = "rules"): Promise<Tagger> {
  if (typeof text !== "string") {
    throw new SpanletError(`${name} must be a string with a JSON object on each line. Read the file as UTF-8 text.`);
  }
  return applyRules(model, await readRules(text, name), name);
}

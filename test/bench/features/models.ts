// The models that serve a language, in one folder, as a worker would have them.

import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundled, given, Missing, once, scratch } from "../setup.ts";
import { trained } from "../trained.ts";
import { examplesOf, LANGUAGES, type Language } from "./languages.ts";

const PHRASES = 1000;

const REGEXES = [
  { label: "YEAR", regex: "\\b(?:19|20)\\d\\d\\b" },
  { label: "EMAIL", regex: "[\\w.+-]+@[\\w-]+\\.[\\w.]+" },
];

/** Models for one kind of text. They share a folder, and are timed in one language. */
const SPECIAL = { pii: () => bundled("pii-en"), both: () => trained("snips-both"), nested: () => trained("nerel") };

export type ModelName = "tagger" | "ruled" | "classifier" | "writer" | keyof typeof SPECIAL;

const specialModels = once((): string => {
  const folder = scratch();
  for (const [name, pathOf] of Object.entries(SPECIAL)) {
    const path = pathOf();
    if (existsSync(path)) copyFileSync(path, join(folder, `${name}.onnx`));
  }
  return folder;
});

export async function folderOf(language: Language, model: ModelName): Promise<string> {
  const folder = model in SPECIAL ? specialModels() : await modelsOf(language);
  if (!existsSync(join(folder, `${model}.onnx`))) throw new Missing(`needs the model for ${model}`);
  return folder;
}

/** The classifier and the language model are English ones. Other text costs them the same for each token. */
const modelsOf = once(async (language: Language): Promise<string> => {
  const tagger = given(LANGUAGES[language].tagger);
  const folder = scratch();
  const files = { tagger, ruled: tagger, classifier: given("classifier"), writer: bundled("lm-en") };
  for (const [name, path] of Object.entries(files)) copyFileSync(path, join(folder, `${name}.onnx`));
  const names = (await examplesOf(language)).flatMap(({ text, spans = [] }) =>
    spans.map(({ start, end }) => text.slice(start, end)),
  );
  const phrases = [...new Set(names)].filter((name) => name.length < 40).slice(0, PHRASES);
  const rules = [{ label: "LISTED", phrases }, ...REGEXES];
  writeFileSync(join(folder, "ruled.rules.jsonl"), rules.map((rule) => `${JSON.stringify(rule)}\n`).join(""));
  return folder;
});

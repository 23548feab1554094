// The models that serve a language, in one folder, as a worker would have them.

import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundled, given, once, scratch } from "../setup.ts";
import { examplesOf, LANGUAGES, type Language } from "./languages.ts";

const PHRASES = 1000;

const REGEXES = [
  { label: "YEAR", regex: "\\b(?:19|20)\\d\\d\\b" },
  { label: "EMAIL", regex: "[\\w.+-]+@[\\w-]+\\.[\\w.]+" },
];

export type ModelName = "tagger" | "ruled" | "classifier" | "writer";

/** The classifier and the language model are English ones. Other text costs them the same for each token. */
export const modelsOf = once(async (language: Language): Promise<string> => {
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

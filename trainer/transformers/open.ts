import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "../../shared/model.ts";
import { createTransformerClassifier } from "./classifier.ts";
import { folderOf, loadTransformer } from "./load.ts";
import { createTransformerTagger } from "./tagger.ts";

export async function openTransformer(name: string): Promise<Model> {
  const { architectures } = JSON.parse(readFileSync(join(folderOf(name) ?? name, "config.json"), "utf8"));
  return architectures[0].endsWith("ForTokenClassification")
    ? createTransformerTagger(await loadTransformer(name, "AutoModelForTokenClassification"))
    : createTransformerClassifier(await loadTransformer(name, "AutoModelForSequenceClassification"));
}

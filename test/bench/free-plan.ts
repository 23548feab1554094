// The table of docs/deploy.md: how much each bundled model does in the CPU time that the free plan gives a request.
// npm run bench:free-plan -- --root DATA

import { join } from "node:path";
import { mean } from "d3-array";
import { bundledNames } from "../../trainer/system/bundled.ts";
import { LANGUAGES, type Language, sentencesOf } from "./features/languages.ts";
import { markdownTable } from "./markdown.ts";
import { ROOT } from "./setup.ts";
import { chunksOf } from "./texts.ts";
import { build, FREE_PLAN_MS, launch } from "./workerd.ts";

/** The requests to each new worker. The first half warm it, and the rest are timed. */
const REQUESTS = 60;
const CHARACTERS = 4000;
const TOKENS = 50;

const SCRIPTS: Record<Language, string> = { en: "Latin (English)", ru: "Cyrillic (Russian)", ja: "Japanese" };
const OPTIONS: Record<string, object> = { "pii-en": { redact: true, placeholders: "numbered" } };

const packed = await build({ models: join(ROOT, "models") });

/** How much fits in the limit, if each of these bodies asks for `amount`. */
async function fitting(model: string, bodies: readonly object[], amount: number): Promise<string> {
  await using worker = await launch(packed);
  const times: number[] = [];
  for (const body of bodies) {
    times.push(await worker.cpuOf(() => worker.post(`/v1/models/${model}`, JSON.stringify(body))));
  }
  const fits = (amount * FREE_PLAN_MS) / (mean(times.slice(times.length / 2)) as number);
  return fits.toLocaleString("en", { maximumSignificantDigits: 2, roundingMode: "floor" });
}

const rows = [["Model", ...Object.values(SCRIPTS)]];
for (const model of bundledNames().filter((name) => !/^(base|lm)-/.test(name))) {
  const row = [`\`${model}\``];
  for (const language of Object.keys(SCRIPTS) as Language[]) {
    const characters = [...(await sentencesOf(language)).join(LANGUAGES[language].space)];
    const texts = chunksOf(characters, CHARACTERS).slice(0, REQUESTS);
    const bodies = texts.map((text) => ({ text: text.join(""), ...OPTIONS[model] }));
    row.push(await fitting(model, bodies, CHARACTERS));
  }
  rows.push(row);
}
const prompts = Array.from({ length: REQUESTS }, (_, seed) => ({ text: "The city is", max_tokens: TOKENS, seed }));
console.log(`${markdownTable(rows, 1)}\n\n\`lm-en\` writes ${await fitting("lm-en", prompts, TOKENS)} tokens.`);

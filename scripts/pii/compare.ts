// Measures what a model leaks and what else it hides, and its speed, beside Presidio with en_core_web_lg.
//
//   npx tsx scripts/pii/compare.ts FOLDER [--part dev|test] [--python PATH] [--model NAME] [--first N]
//
// FOLDER holds the corpora. PATH is a Python that has presidio-analyzer and that model; without it, Presidio is left out.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { sum } from "d3-array";
import type { Tagger } from "../../shared/model.ts";
import { hiddenSpans, selectEntities } from "../../shared/rules/select.ts";
import type { Range } from "../../shared/text/markup.ts";
import { exposureOf, scoreRedaction } from "../../trainer/evaluation/scoring/redaction.ts";
import { openModel } from "../../trainer/loading/open-model.ts";
import { inUtf16 } from "../offsets.ts";
import { type Case, SETS, withUnlabelled } from "./sets.ts";

interface Run {
  readonly hidden: readonly (readonly Range[])[];
  /** Of CPU, for one text at a time. */
  readonly seconds: number;
}

/** The timed pass redacts, with numbered placeholders. It comes second, so the code is compiled by then. */
async function spanlet(tagger: Tagger, texts: readonly string[]): Promise<Run> {
  const hidden: Range[][] = [];
  for (const text of texts) hidden.push(...(await hiddenSpans(tagger, [text])));
  const started = process.cpuUsage();
  for (const text of texts) await selectEntities(tagger, [text], { redact: true, placeholders: "numbered" });
  const { user, system } = process.cpuUsage(started);
  return { hidden, seconds: (user + system) / 1e6 };
}

function presidio(python: string, texts: readonly string[]): Run {
  const script = fileURLToPath(new URL("run_presidio.py", import.meta.url));
  const output = execFileSync(python, [script], { input: JSON.stringify(texts), maxBuffer: 2 ** 28, encoding: "utf8" });
  const { spans, seconds } = JSON.parse(output) as { spans: [number, number][][]; seconds: number };
  const ranges = spans.map((found) => found.map(([start, end]) => ({ start, end })));
  return { hidden: ranges.map((found, i) => inUtf16(texts[i], found)), seconds };
}

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function report(name: string, cases: readonly Case[], { hidden, seconds }: Run): void {
  const exposures = cases.map((one, i) => exposureOf(one, hidden[i]));
  const all = scoreRedaction(exposures);
  const beyond = scoreRedaction(cases.map((one, i) => exposureOf(withUnlabelled(one), hidden[i])));
  const direct = exposures.flatMap(({ spans }, i) => spans.filter((_, at) => cases[i].spans[at].direct));
  const leaked = direct.filter(({ visible }) => visible).length;
  const figures = [
    `direct identifiers leaked ${leaked} of ${direct.length} (${percent(leaked / (direct.length || 1))})`,
    `all spans leaked ${percent(all.visible)}`,
    `other characters hidden ${percent(all.otherHidden)} (${percent(beyond.otherHidden)} without unlabelled values)`,
    `texts changed ${percent(hidden.filter(({ length }) => length > 0).length / cases.length)}`,
    `${Math.round(sum(cases, ({ text }) => text.length) / seconds).toLocaleString("en")} characters/s`,
  ];
  const labels = Object.entries(all.labels).map(([label, one]) => `${label} ${percent(one.visible)} of ${one.support}`);
  console.log(`  ${name}: ${figures.join(", ")}\n    ${labels.join(", ")}`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    part: { type: "string", default: "dev" },
    python: { type: "string" },
    model: { type: "string", default: "pii-en" },
    first: { type: "string", default: "Infinity" },
  },
});
const model = await openModel(values.model);
if (model.task !== "ner" || positionals.length !== 1) throw new Error("Name the folder of corpora, and a tagger.");
process.chdir(positionals[0]);

for (const [name, read] of Object.entries(SETS[values.part as keyof typeof SETS])) {
  const cases = (await read()).slice(0, Number(values.first));
  const texts = cases.map(({ text }) => text);
  console.log(`${name}: ${cases.length} texts`);
  report(values.model, cases, await spanlet(model, texts));
  if (values.python) report("Presidio", cases, presidio(values.python, texts));
}

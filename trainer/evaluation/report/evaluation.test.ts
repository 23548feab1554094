import { expect, test } from "vitest";
import { evaluate } from "../statistics/findings.ts";
import { evaluationPage } from "./evaluation.ts";

const MARKUP = `</title><blink x="'&amp;">`;
const origin = { file: MARKUP, line: 1 };

/** The page for a model that gives these answers, beside a baseline that is always right. */
async function pageFor(task, examples, answers) {
  const model = { task, labels: [`${MARKUP}2`], predictMany: async () => answers };
  const right = examples.map(({ spans, labels }) => ({ entities: spans, label: labels?.[0] }));
  const baseline = { task, labels: [MARKUP], predictMany: async () => right };
  const requirements = [{ key: MARKUP, relation: ">=", bound: 1, value: 0, met: false }];
  const names = { model: MARKUP, data: MARKUP, baseline: MARKUP };
  return evaluationPage(await evaluate(model, examples, { baseline }), names, requirements);
}

test.each([
  [
    "ner",
    { spans: [{ start: 0, end: 30, label: MARKUP }] },
    { entities: [{ start: 27, end: 60, label: `${MARKUP}2` }] },
  ],
  ["classify", { labels: [MARKUP] }, { label: `${MARKUP}2` }],
])("texts, labels and file names stay text: %s", async (task, labels, answer) => {
  const page = await pageFor(task, [{ text: MARKUP.repeat(4), origin, ...labels }], [answer]);
  expect(page).toContain("&lt;/title&gt;&lt;blink x=&quot;&#39;&amp;amp;&quot;&gt;2");
  expect(page).not.toMatch(/<blink|<script|src=|href=/);
  expect(page.match(/<\/title>/g)).toHaveLength(1);
});

test("each kind of mistake is counted and shown in its text", async () => {
  const at = (start, end, label) => ({ start, end, label });
  const spans = [at(0, 4, "PER"), at(9, 17, "PER"), at(21, 25, "LOC")];
  const entities = [at(0, 4, "LOC"), at(13, 17, "PER"), at(26, 31, "LOC")];
  const page = await pageFor("ner", [{ text: "Anna met Per Berg in Oslo today", origin, spans }], [{ entities }]);
  const titles = Array.from(page.split("<h2>Mistakes")[1].matchAll(/<summary>(.*?) <span>1</g), ([, title]) => title);
  expect(titles).toEqual(["Wrong label", "Wrong extent", "Missed", "Spurious"]);
  expect(page).toContain("Anna met Per <mark>Berg<small>PER</small></mark> in Oslo today");
  // The row of PER, under the columns PER, LOC, other extent and nothing.
  const [, row] = /<th scope="row"><span>PER<\/span><\/th>(.*?)<\/tr>/.exec(page);
  expect(Array.from(row.matchAll(/>(\d*)<\/td>/g), ([, count]) => count)).toEqual(["", "1", "1", ""]);
});

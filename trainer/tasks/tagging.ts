import { TagSet } from "../../shared/tagging/tag-set.ts";
import { sentenceEnds } from "../../shared/text/sentences.ts";
import { tokenize } from "../../shared/text/tokenizer.ts";
import { WINDOW } from "../../shared/windows.ts";
import { toTokenSpans } from "../data/tokens.ts";
import { labelSet } from "./labels.ts";
import type { TaskMaker } from "./task.ts";

/** The CRF's cost grows with the square of the labels. */
const MOST_LABELS = 500;

export const tagging: TaskMaker = (examples, lexicon, settings, earlier) => {
  const found = examples.flatMap(({ spans = [] }) => spans.map(({ label }) => label));
  const tagSet = new TagSet(labelSet(found, earlier, MOST_LABELS));
  const sequences: Int32Array[] = [];
  const answers: Int32Array[] = [];
  for (const { text, spans = [], tokens: given } of examples) {
    const tokens = tokenize(text);
    const entries = lexicon.add({ text, tokens });
    const tags = tagSet.encode(toTokenSpans(spans, tokens), entries.length);
    // Cut where serving would, but never inside an entity.
    const stops = new Set(given ? [] : sentenceEnds(text, tokens));
    for (let start = 0, end = 1; end <= entries.length; end++) {
      const cuts = (stops.has(end) || end - start >= WINDOW) && !tagSet.goesOn(tags[end - 1]);
      if (!cuts && end < entries.length) continue;
      sequences.push(entries.subarray(start, end));
      answers.push(tags.subarray(start, end));
      start = end;
    }
  }
  return {
    head: { task: "ner", labels: tagSet.labels, crf: settings.head === "crf" },
    tensors: {},
    lengths: sequences.map(({ length }) => length),
    draw(items) {
      const gold = new Int32Array(items.flatMap((item) => Array.from(answers[item])));
      return { sequences: items.map((item) => sequences[item]), gold, count: gold.length };
    },
  };
};

import type { TagsHead } from "../../../../shared/heads/tags/head.ts";
import { outermost } from "../../../../shared/heads/tags/nesting.ts";
import { TagSet } from "../../../../shared/heads/tags/tag-set.ts";
import { MOST_LABELS } from "../../../check/learnable.ts";
import type { Passage } from "../../../corpus/passage.ts";
import { MASKED, type SoftTargets } from "../../shard.ts";
import type { HeadSource, Objective } from "../kind.ts";
import { labelSet } from "../labels.ts";
import { classUsages } from "./class-usages.ts";
import { keepsCompoundsWhole } from "./compounds.ts";
import { consistencyWeight } from "./consistency.ts";
import { projectionOf, withoutProjection } from "./projection.ts";
import { addExpected } from "./soft.ts";

/** `untaught` are the tags of labels that the teacher does not know. */
function softTargets(passages: readonly Passage[], tagSet: TagSet, untaught: readonly number[]): SoftTargets {
  const { size } = tagSet;
  const residuals = new Float32Array(passages.reduce((sum, { tokens }) => sum + tokens.length, 0) * size);
  const mask = untaught.length > 0 ? new Float32Array(residuals.length) : undefined;
  const transitions = new Float32Array((size + 1) ** 2);
  let at = 0;
  for (const { tokens, candidates } of passages) {
    const end = at + tokens.length * size;
    if (candidates) {
      addExpected([], tagSet, 1, residuals.subarray(at, end), transitions);
      addExpected(candidates, tagSet, -1, residuals.subarray(at, end), transitions);
      for (; mask && at < end; at += size) for (const tag of untaught) mask[at + tag] = MASKED;
    }
    at = end;
  }
  return { residuals, mask, transitions };
}

export function objective(source: HeadSource<TagsHead>): Objective<TagsHead> {
  const { name = "entities", corpus, teacher, labels, settings, earlier, base } = source;
  const texts = corpus.texts.map((text) => ({ ...text, spans: outermost(text.spans) }));
  const found = corpus.texts.flatMap(({ example: { spans = [] } }) => spans.map(({ label }) => label));
  const tagSet = new TagSet(
    labelSet(
      [...found, ...(teacher?.entities ?? []), ...(labels?.entities ?? [])],
      earlier?.head.labels,
      MOST_LABELS.ner,
    ),
  );
  const untaught = [...new Array(tagSet.outside).keys()].filter(
    (tag) => !teacher?.entities.includes(tagSet.labelOf(tag)),
  );
  const projection = base?.manifest.encoder ? projectionOf(base, name, tagSet.size) : undefined;
  return {
    head: {
      kind: "tags",
      name,
      labels: tagSet.labels,
      crf: settings.head === "crf",
      consistency: consistencyWeight(texts),
      projection: projection?.width,
      wholeCompounds: keepsCompoundsWhole(texts),
      ...(source.kinds?.includes("classes") && { byClass: classUsages(texts, earlier?.head.byClass) }),
    },
    initial: projection?.weights,
    simplify: projection && withoutProjection,
    targets(passages) {
      // Where a teacher's probabilities are the target, the hard tags are all `O`, and the residuals make up the rest.
      const tags = passages.flatMap(({ tokens, spans, candidates }) => [
        ...tagSet.encode(candidates ? [] : outermost(spans), tokens.length),
      ]);
      return {
        gold: new Int32Array(tags),
        count: tags.length,
        soft: teacher && softTargets(passages, tagSet, untaught),
      };
    },
  };
}

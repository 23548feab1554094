import type { Range } from "../../shared/text/markup.ts";
import { offsetConverter } from "../../shared/text/offsets.ts";
import type { Span } from "../../shared/text/schemes.ts";
import { countLabels, type Example } from "./example.ts";
import type { LabelMap } from "./label-map.ts";
import type { DataOptions } from "./options.ts";
import { longestFirst, MOST_DEPTH } from "./overlaps.ts";
import { type Problems, quote } from "./problems.ts";
import type { Draft, DraftSpan } from "./records/reader.ts";
import { usualSpellings } from "./spellings.ts";
import { finestTokens, touchedTokens, trimmed } from "./tokens.ts";

export interface Tidying {
  readonly options: DataOptions;
  readonly problems: Problems;
  readonly labelMap: LabelMap;
}

function tidySpans(draft: Draft, written: readonly DraftSpan[], { options, problems, labelMap }: Tidying): Span[] {
  const { text, origin } = draft;
  const words = ({ start, end }: Range): string => quote(text.slice(start, end));
  const named = written.map((span) => {
    const label = labelMap.get(span.label);
    const range = trimmed(text, span);
    if (label === "") problems.add("dropped-label", span.origin ?? origin, `${words(span)} was ${quote(span.label)}.`);
    else if (range.end - range.start < span.end - span.start) {
      problems.add("trimmed", span.origin ?? origin, `${words(span)} is read as ${words(range)}.`);
    }
    return { start: range.start, end: range.end, label, origin: span.origin };
  });
  const spans = longestFirst(
    named.filter(({ start, end, label }) => label !== "" && start < end),
    (lost, kept) => {
      const [shorter, longer] = [lost, kept].map((span) => `${words(span)} (${quote(span.label)})`);
      problems.add(
        "overlap",
        lost.origin ?? origin,
        `${shorter} overlaps ${longer}, which is kept. Remove one of them.`,
      );
    },
    MOST_DEPTH,
  );
  if (!draft.tokens && spans.length > 0) {
    const tokens = finestTokens(text);
    // Each converter only moves forward, so many such spans in a long text cost one pass.
    const writer = (): ((range: Range) => string) => {
      const count = offsetConverter(text, options.spanOffsets ?? "codepoint");
      return ({ start, end }) => `${count(start)}-${count(end) - (options.inclusiveEnds ? 1 : 0)}`;
    };
    const [asWritten, asOffered] = [writer(), writer()];
    touchedTokens(spans, tokens).forEach(({ start: first, end: after }, i) => {
      const span = spans[i];
      const learned = { start: tokens.starts[first], end: tokens.ends[after - 1] };
      if (first < after && learned.start === span.start && learned.end === span.end) return;
      const outcome =
        first < after
          ? `so training takes it as ${words(learned)}. Change it to ${asOffered(learned)}.`
          : "which is only markup, so training leaves it out. Remove it.";
      problems.add(
        "off-boundary",
        span.origin ?? origin,
        `the span ${asWritten(span)} covers ${words(span)}, ${outcome}`,
      );
    });
  }
  return spans.map(({ start, end, label }) => ({ start, end, label }));
}

/** The classes under their new names, or undefined if all of them are dropped. */
function tidyClasses(
  { origin }: Draft,
  written: readonly string[],
  { problems, labelMap }: Tidying,
): string[] | undefined {
  const labels = [...new Set(written.map((label) => labelMap.get(label)))].filter(Boolean);
  const dropped = written.filter((label) => labelMap.get(label) === "");
  if (dropped.length > 0 && labels.length === 0) {
    problems.add("dropped-row", origin, `its class was ${dropped.map(quote).join(", ")}.`);
    return undefined;
  }
  for (const label of dropped) problems.add("dropped-label", origin, `one of its classes was ${quote(label)}.`);
  return labels;
}

/** Gives each label of a file the spelling that the file most often has for it. */
function respelt(examples: Example[], problems: Problems): Example[] {
  const spellings = usualSpellings(countLabels(examples));
  if (spellings.size === 0) return examples;
  return examples.map((example) => {
    const usual = (label: string): string => {
      const other = spellings.get(label);
      if (other)
        problems.add(
          "respelt",
          example.origin,
          `${quote(label)} is read as ${quote(other)}. If they differ, rename one with --map-label.`,
        );
      return other ?? label;
    };
    const spans = example.spans?.map((span) => ({ ...span, label: usual(span.label) }));
    return { ...example, spans, labels: example.labels && [...new Set(example.labels.map(usual))] };
  });
}

/** Makes examples of one file's drafts, and accounts for each row and span that does not become part of one. */
export function tidy(drafts: readonly Draft[], tidying: Tidying): Example[] {
  const { problems, labelMap } = tidying;
  const labelled = drafts.some(({ spans, labels }) => spans || labels);
  const examples: Example[] = [];
  for (const draft of drafts) {
    const { text, tokens, labels: classes, document, group, origin } = draft;
    if (text.trim() === "") problems.add("no-text", origin, "the text is blank.");
    else if (labelled && !draft.spans && !classes) {
      problems.add("no-label", origin, `${quote(text)} has no label. Label it, or remove it.`);
    } else {
      const labels = classes && tidyClasses(draft, classes, tidying);
      if (classes && !labels && !draft.spans) continue;
      const spans = draft.spans && tidySpans(draft, draft.spans, tidying);
      const mentions = draft.mentions
        ?.map((mention) => ({ text: mention.text, label: labelMap.get(mention.label), entity: mention.entity }))
        .filter(({ label }) => label !== "");
      examples.push({ text, tokens, spans, labels, document, group, mentions, origin });
    }
  }
  return respelt(examples, problems);
}

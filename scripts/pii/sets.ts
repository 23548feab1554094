// The sets that pii-en is measured on. It does not train on them.

import type { Span } from "../../shared/text/schemes.ts";
import { readLines } from "../../trainer/data/lines.ts";
import { raw, read } from "../corpora/files.ts";
import { ewt } from "../corpora/sources.ts";
import { inUtf16 } from "../offsets.ts";

export interface Case {
  readonly text: string;
  /** `direct` marks the identifiers whose leaks are counted. */
  readonly spans: readonly (Span & { readonly direct: boolean })[];
}

/** The labels of pii-kiji that do not identify a person. */
const INDIRECT = /^(?:CITY|STATE|COUNTRY|COMPANY.*|AGE|URL)$/;

/** E-mail, IP and MAC addresses, American phone and social security numbers, keys and handles, in their plainest forms. */
const PLAINLY_PERSONAL =
  /[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b\d{1,3}(?:\.\d{1,3}){3}\b|\b(?:[\da-f]{2}:){5}[\da-f]{2}\b|(?:\+1 )?\(\d{3}\) \d{3}-\d{4}|\b\d{3}-\d\d-\d{4}\b|\bsk-\w+|(?<!\w)@\w+/g;

/** A case with the personal values that its set left unlabelled: those of a plain form, and the repeats of labelled ones. */
export function withUnlabelled({ text, spans }: Case): Pick<Case, "text"> & { spans: Span[] } {
  const values = [...(text.match(PLAINLY_PERSONAL) ?? []), ...spans.map(({ start, end }) => text.slice(start, end))];
  const all: Span[] = [];
  for (const value of new Set(values.filter(Boolean))) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
      all.push({ start, end: start + value.length, label: "" });
    }
  }
  return { text, spans: all };
}

async function records<Row>(path: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const lines of readLines(path)) rows.push(...lines.filter(Boolean).map((line) => JSON.parse(line)));
  return rows;
}

async function anon(slice: string): Promise<Case[]> {
  type Annotation = Span & { entity_type: string; sensitivity_class: string };
  const rows = await records<{ text: string; language: string; annotations: Annotation[] }>(
    `pii-anon/test_${slice}.jsonl.gz`,
  );
  return rows
    .filter(({ language }) => language === "en")
    .map(({ text, annotations }) => ({
      text,
      spans: inUtf16(text, annotations).map(({ start, end, entity_type: label, sensitivity_class: kind }) => ({
        start,
        end,
        label,
        direct: kind === "direct_identifier",
      })),
    }));
}

async function kiji(): Promise<Case[]> {
  return (await records<{ text: string; entities: Span[] }>("pii-kiji/samples.jsonl")).map(({ text, entities }) => ({
    text,
    spans: inUtf16(text, entities).map((span) => ({ ...span, direct: !INDIRECT.test(span.label) })),
  }));
}

const names = async (part: "dev" | "test"): Promise<Case[]> =>
  (await read([ewt(part)], { mapLabel: ["PER=PER", "*="] })).map(({ text, spans = [] }) => ({
    text,
    spans: spans.map((span) => ({ ...span, direct: true })),
  }));

const harmless = async (): Promise<Case[]> =>
  (await raw(["banking77/test.csv"])).map(({ text }) => ({ text, spans: [] }));

export const SETS: Record<"dev" | "test", Record<string, () => Promise<Case[]>>> = {
  dev: { "pii-anon, technology": () => anon("technology"), "EWT, names": () => names("dev") },
  test: {
    "pii-anon, legal": () => anon("legal"),
    "pii-anon, adversarial": () => anon("adversarial"),
    "pii-kiji": kiji,
    "EWT, names": () => names("test"),
    banking77: harmless,
  },
};

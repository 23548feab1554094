import { SpanletError } from "../../shared/errors.ts";
import { printable, whole } from "../system/terminal.ts";
import type { Origin } from "./example.ts";

/** An error stops every command. A warning deserves a look. A note accounts for what was changed or left out. */
export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

const KINDS = {
  "bad-row": ["error", "rows that cannot be read"],
  "bad-span": ["error", "texts with a span that does not fit"],
  "bad-tag": ["error", "sentences with an illegal tag"],
  "shifted-offsets": ["error", "files whose offsets look shifted"],
  unlearnable: ["error", "reasons that no model can be trained"],
  leak: ["warning", "texts that are also in another split"],
  "near-leak": ["warning", "texts with a near-duplicate in another split"],
  "group-leak": ["warning", "texts whose group is also in another split"],
  conflict: ["warning", "texts that occur again with other labels"],
  "unseen-label": ["warning", "labels that training never sees"],
  "rare-label": ["warning", "rare labels"],
  "similar-labels": ["warning", "labels that differ only in case"],
  respelt: ["warning", "labels read in their usual spelling"],
  "unused-mapping": ["warning", "label mappings that match nothing"],
  "low-coverage": ["warning", "splits that the vectors cover poorly"],
  "off-boundary": ["warning", "spans that do not begin and end with a token"],
  overlap: ["warning", "spans left out because they cross or repeat another, or nest over 8 deep"],
  discontinuous: ["warning", "spans left out because they are in several pieces"],
  "stray-tag": ["warning", "tags that break their scheme"],
  "missing-mention": ["warning", "mentions left out because their text does not hold them"],
  "no-label": ["warning", "texts left out because they have no label"],
  "unread-labels": ["warning", "files read as text, though they have annotations"],
  unsplittable: ["warning", "sets too small to hold out dev data from"],
  "unlabelled-file": ["warning", "files left out because they have no labels"],
  "no-text": ["note", "rows left out because they have no text"],
  rejected: ["note", "rows left out because they were rejected, skipped or cancelled"],
  "other-annotation": ["note", "annotations left out because they are earlier ones or of another kind"],
  "dropped-row": ["note", "rows left out by --map-label"],
  "dropped-label": ["note", "labels left out by --map-label"],
  trimmed: ["note", "spans trimmed of white space"],
  "blank-token": ["note", "blank tokens left out"],
  "skipped-line": ["note", "lines left out because they are not data"],
  "skipped-file": ["note", "files left out because they are not data"],
  "split-file": ["note", "files left out because the parts beside them were split from them"],
  "other-column": ["note", "entities left out because they are in another column of tags"],
  "other-sheet": ["note", "sheets left out"],
  "other-split": ["note", "files left out because they belong to another split"],
} as const satisfies Record<string, readonly [Severity, string]>;

export type ProblemKind = keyof typeof KINDS;

export interface Problem extends Origin {
  /** The cause and the fix. */
  readonly message: string;
}

/** All the problems of one kind. `count` is exact, and `cases` holds the first of them. */
export interface Finding {
  readonly kind: ProblemKind;
  readonly severity: Severity;
  readonly title: string;
  count: number;
  readonly cases: Problem[];
}

const KEPT_CASES = 10_000;
const SHOWN_ERRORS = 5;
const LONGEST_QUOTE = 60;

export const place = ({ file, line, item }: Origin): string =>
  `${printable(file)}:${line}${item ? ` (item ${item})` : ""}`;
export const located = (problem: Problem): string => `${place(problem)}: ${printable(problem.message)}`;

export const quote = (text: string): string =>
  `"${printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)}"`;

/** A value as it is typed after a flag. */
export const argument = (text: string): string =>
  /^[\w.,=-]+$/.test(text) ? text : `'${printable(text).replaceAll("'", "'\\''")}'`;

export const JSONL_ADVICE =
  'Write JSON Lines, with {"text": "Anna left", "label": [[0, 4, "PER"]]} for entities, or ' +
  '{"text": "Fine", "label": "good"} for a class.';

/** The refusal of labels that would otherwise be lost or misread. `--skip-invalid` does not lift it. */
export const unreadLabels = (origin: Origin, seen: string, otherwise = ""): SpanletError =>
  new SpanletError(
    `${place(origin)}: the file holds labels in a shape that is not read: ${seen}. ${JSONL_ADVICE} ${otherwise}`.trim(),
  );

/** The account of everything in the data that was wrong, changed or left out. */
export class Problems {
  readonly #findings = new Map<ProblemKind, Finding>();
  readonly #skipInvalid: boolean;

  constructor(skipInvalid = false) {
    this.#skipInvalid = skipInvalid;
  }

  add(kind: ProblemKind, origin: Origin, message: string): void {
    let finding = this.#findings.get(kind);
    if (!finding) {
      const [severity, title] = KINDS[kind];
      const skipped = severity === "error" && this.#skipInvalid && kind !== "unlearnable";
      finding = { kind, severity: skipped ? "warning" : severity, title, count: 0, cases: [] };
      this.#findings.set(kind, finding);
    }
    if (finding.count++ < KEPT_CASES) finding.cases.push({ ...origin, message });
  }

  count(kind: ProblemKind): number {
    return this.#findings.get(kind)?.count ?? 0;
  }

  /** The gravest first. */
  get findings(): Finding[] {
    return (Object.keys(KINDS) as ProblemKind[]).flatMap((kind) => this.#findings.get(kind) ?? []);
  }

  /** One line for each kind. A warning can show its first case. */
  summary(withCases = true): string[] {
    return this.findings.map(({ severity, title, count, cases }) => {
      const first = severity === "note" || !withCases ? "" : `. The first: ${located(cases[0])}`;
      return `${severity}: ${title}: ${whole(count)}${first}`;
    });
  }

  throwErrors(): void {
    const errors = this.findings.filter(({ severity }) => severity === "error");
    if (errors.length === 0) return;
    const lines = errors.flatMap(({ cases }) => cases.slice(0, SHOWN_ERRORS).map(located));
    const more = errors.reduce((sum, { count }) => sum + count, 0) - lines.length;
    if (more > 0) lines.push(`There are ${more} more. "spanlet check --all" lists them.`);
    throw new SpanletError([...lines, "To go on without what cannot be read, pass --skip-invalid."].join("\n"));
  }
}

import { SpanletError } from "../../../shared/errors.ts";
import type { Example } from "../example.ts";
import { firstLines, linesOf, wordsOf } from "../lines.ts";
import { watchMemory } from "../memory.ts";
import { type DataOptions, listed } from "../options.ts";
import { JSONL_ADVICE, quote, unreadLabels } from "../problems.ts";
import { chosenIndex } from "../records/fields.ts";
import type { Reading } from "../records/reader.ts";
import { areChunks, areTags } from "../records/tags.ts";
import { commonest, shareOf } from "../tally.ts";
import type { TextFile } from "../text.ts";
import { liesInside, type NestedSentence, nestedExamples } from "./inner-columns.ts";

interface Layout {
  readonly tabs: boolean;
  readonly width: number;
  /** Whether the first column numbers the tokens. */
  readonly numbered: boolean;
  /** Ten columns, with the tag as `NE=` in the last. */
  readonly conllu: boolean;
  readonly header?: readonly string[];
  readonly rows: readonly string[][];
}

const SAMPLE_LINES = 2000;
const DOCUMENT_START = /^(-DOCSTART|#\s*newdoc\b)/;
const TOKEN_HEADER = /^(words?|tokens?|form|text)$/i;
const TAG_HEADER = /^(ner|ne|bio|iob|entity|(ner.?)?(tag|label)s?)$/i;
/** How far down a header may be. */
const HEADER_LINES = 5;
/** What a spreadsheet makes of two common tokens. Any other quotation mark is part of its token. */
const SPREADSHEET_TOKENS = new Map([
  ['""""', '"'],
  ['","', ","],
]);
/** In CoNLL-U's last column, a tag is the value of `NE=`, of a key such as `Tag=`, or the item with no name. */
const MISC_TAG =
  /(?:^|\|)(?:(?:NE|NER|name|(?:tag|label|\w*entity\w*|bio|iob2?)(?==[BIESLU]-))=([^|]+)|([^|=_][^|=]*)(?:\||$))/i;

const cellsOf = (line: string, tabs: boolean): string[] =>
  tabs && line.includes("\t") ? line.split("\t").map((cell) => cell.trim()) : wordsOf(line);

function layoutOf(file: TextFile, options: DataOptions): Layout {
  const lines = firstLines(file, SAMPLE_LINES).filter((line) => !/^(-DOCSTART|# )/.test(line));
  const tabs = shareOf(lines, (line) => line.trim().includes("\t")) > 0.5;
  const rows = lines.map((line) => cellsOf(line.trimEnd(), tabs));
  const isHeader = (row: string[]): boolean =>
    row.length === rows.at(-1)?.length &&
    row.some((cell) => TOKEN_HEADER.test(cell)) &&
    row.some((cell) => TAG_HEADER.test(cell));
  const named = rows.slice(0, HEADER_LINES).findIndex(isHeader);
  const top = options.header === "no" ? 0 : Math.max(named + 1, options.header ? 1 : 0);
  const header = rows.splice(0, top).at(-1);
  const width = commonest(rows.map((row) => row.length)) ?? 0;
  const counts = ([id]: string[], i: number): boolean => /^[01]$/.test(id) || +id === +rows[i - 1]?.[0] + 1;
  const numbered = width > 2 && shareOf(rows, counts) > 0.7;
  return { tabs, width, numbered, conllu: numbered && width === 10, header, rows };
}

/** The columns right after `outer` that each hold entities inside those of the one before. */
function innerColumns(layout: Layout, outer: number): number[] {
  // A shorter row is a comment.
  const rows = layout.rows.filter(({ length }) => length >= layout.width);
  const [around, tags] = [outer, outer + 1].map((column) => rows.map((row) => row[column] ?? ""));
  const nests = outer + 1 < layout.width && areTags(tags) && !areChunks(tags) && liesInside(tags, around);
  return nests ? [outer + 1, ...innerColumns(layout, outer + 1)] : [];
}

/** The columns that hold entity tags. A column of phrase chunks does not, nor one of only `O` beside a better one. */
function tagColumns({ rows, width }: Layout): number[] {
  const valuesOf = (column: number): string[] => rows.map((row) => row[column] ?? "");
  const tagged = Array.from({ length: width }, (_, i) => i).filter((column) => areTags(valuesOf(column)));
  const entities = tagged.filter((column) => !areChunks(valuesOf(column)));
  const used = entities.filter((column) => valuesOf(column).some((value) => value !== "O"));
  return [used, entities.slice(-1), tagged].find((columns) => columns.length > 0) ?? [];
}

export function isConll(file: TextFile, options: DataOptions): boolean {
  const layout = layoutOf(file, options);
  const single = shareOf(layout.rows, (row) => !row.some((cell) => cell.includes(" "))) > 0.7;
  const even = layout.numbered || shareOf(layout.rows, (row) => row.length === layout.width) > 0.6;
  // Where no blank line ends a sentence, or a column is named for it, that column numbers the sentences of a table.
  const unbroken =
    layout.width > 2 && layout.tabs && !/\n[ \t\r]*\n|\r[ \t]*\r(?!\n)/.test(file.text.slice(0, 1e5).trim());
  if (!layout.conllu && (unbroken || layout.header?.some((name) => /^sent/i.test(name)))) return false;
  return layout.conllu || (layout.width > 1 && single && even && tagColumns(layout).length > 0);
}

function chooseColumns(
  file: TextFile,
  layout: Layout,
  { options, explain }: Reading,
): { token: number; tag: number; inner: number[]; found: number[] } {
  const { header, width, numbered, conllu } = layout;
  const keys = header ?? Array.from({ length: width }, () => "");
  const named = (flag: string, name?: string): number | undefined =>
    name && name !== "none" ? chosenIndex(flag, name, keys, { file: file.path, line: 1 }) : undefined;
  const found = tagColumns(layout).filter((column) => !conllu || column > 2);
  const chosen = listed([options.labelColumn ?? ""]).flatMap((name) => named("--label-column", name) ?? []);
  const tag = chosen[0] ?? found[0] ?? width - 1;
  const inner = options.labelColumn === undefined ? innerColumns(layout, tag) : chosen.slice(1);
  if (options.labelColumn === undefined && found.slice(1).some((column) => !inner.includes(column))) {
    const columns = found.map((column) => column + 1);
    throw new SpanletError(
      `${file.path}:1: columns ${columns.join(" and ")} hold tags. Choose one, as in --label-column ${tag + 1}, ` +
        `or read them as nested entities with --label-column ${columns}.`,
    );
  }
  const given =
    named("--text-column", options.textColumn) ?? header?.findLastIndex((name) => TOKEN_HEADER.test(name)) ?? -1;
  const token = given >= 0 ? given : Number(numbered || tag === 0);
  const nested = inner.length > 0 ? `, inner tags in ${inner.map((column) => column + 1).join(" and ")}` : "";
  explain(`tokens in column ${token + 1}, tags in column ${tag + 1}${nested}`);
  return { token, tag, inner, found };
}

/** A token a line and a blank line after each sentence: CoNLL-2002 and 2003, WNUT, `.iob2` and CoNLL-U. */
export function readConll(file: TextFile, reading: Reading): Iterable<Example> {
  const layout = layoutOf(file, reading.options);
  const { tabs, width, numbered, rows } = layout;
  if (shareOf(rows, (row) => row.every((cell) => /.[|/_](O|[BIESLU]-\S+)$/.test(cell))) > 0.5) {
    throw unreadLabels({ file: file.path, line: 1 }, `each word has its tag attached, as in ${quote(rows[0][0])}`);
  }
  const { token, tag, inner, found } = chooseColumns(file, layout, reading);
  const inMisc = layout.conllu && tag === width - 1;
  const sentences: NestedSentence[] = [];
  let open: { tokens: string[]; tags: string[]; inner: string[][]; lines: number[] } | undefined;
  let document: string | undefined;
  let headerDue = layout.header !== undefined;
  for (const [text, line] of linesOf(file)) {
    const startsDocument = DOCUMENT_START.test(text);
    if (startsDocument) document = `${file.path}:${line}`;
    if (startsDocument || text.trim() === "") {
      open = undefined;
      continue;
    }
    const cells = cellsOf(text, tabs);
    // A hashtag is a token, so `#` opens a comment only on a line that is no row.
    const isRow = tabs ? text.includes("\t") : cells.length === width && (open || !/[=:]/.test(cells[tag]));
    if (text[0] === "#" && (numbered || !isRow)) continue;
    // CoNLL-U's `3-4` spans the words that follow it, and `3.1` is a word that was never written.
    if (numbered && /^\d+[-.]\d+$/.test(cells[0])) continue;
    if (headerDue) {
      headerDue = cellsOf(text.trimEnd(), tabs).join() !== layout.header?.join();
      if (headerDue) reading.problems.add("skipped-line", { file: file.path, line }, `${quote(text)} is a title.`);
      continue;
    }
    // A token that is a space leaves no cell where spaces separate the columns.
    if (!tabs && cells.length === width - 1 && /^[ \t]/.test(text)) cells.unshift("");
    if (!cells[tag] || (!tabs && !numbered && cells.length !== width)) {
      const cause = `${quote(text)} has ${cells.filter(Boolean).length} columns, and other lines have ${width}.`;
      const fix = "Give it a token and a tag, separated by a tab if the token holds a space.";
      reading.problems.add("bad-row", { file: file.path, line }, `${cause} ${fix}`);
      continue;
    }
    for (let i = 1; i < cells.length; i++) {
      if (i === tag || inner.includes(i) || !cells[i].startsWith("B-") || (i < width && !found.includes(i))) continue;
      reading.problems.add("other-column", { file: file.path, line }, `${quote(cells[i])} is in column ${i + 1}.`);
    }
    if (!open) {
      open = { tokens: [], tags: [], inner: inner.map(() => []), lines: [] };
      sentences.push({ ...open, document, origin: { file: file.path, line } });
    }
    open.tokens.push(SPREADSHEET_TOKENS.get(cells[token]) ?? cells[token] ?? "");
    open.tags.push(inMisc ? (MISC_TAG.exec(cells[tag])?.findLast(Boolean) ?? "O") : cells[tag]);
    for (let depth = 0; depth < inner.length; depth++) open.inner[depth].push(cells[inner[depth]] || "O");
    watchMemory(file.path);
    open.lines.push(line);
  }
  if (!inMisc || sentences.some(({ tags }) => tags.some((value) => value !== "O"))) {
    return nestedExamples(sentences, reading);
  }
  reading.explain("no NE= tags, so read as text");
  if (/[\t|]Entity=/.test(file.text) && !reading.textsOnly) {
    reading.problems.add(
      "unread-labels",
      { file: file.path, line: 1 },
      `its Entity= mentions are not read. ${JSONL_ADVICE}`,
    );
  }
  return sentences.map(({ tokens, document, origin }) => ({ text: tokens.join(" "), tokens, document, origin }));
}

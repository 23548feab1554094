// Text, logs and JSON, with every line end kept as it is.

import { SpanletError } from "../../shared/errors.ts";
import { LONGEST_LINE, refuseLongLine } from "../../trainer/data/lines.ts";
import type { Rewriter } from "./rewriter.ts";

/** Text is read in blocks of about this many characters. A value is hidden throughout the block that it is found in. */
const BLOCK = 1 << 16;

/** The first line of JSON that is spread over several. */
const OPENS_JSON = /^\s*[{[]\s*?\n/;

/** The text in runs of whole lines, each as soon as it has arrived. */
export async function* wholeLines(pieces: AsyncIterable<string>, path: string): AsyncGenerator<string> {
  let unfinished = "";
  let line = 1;
  for await (const piece of pieces) {
    const end = piece.lastIndexOf("\n") + 1;
    refuseLongLine(unfinished.length + (end > 0 ? piece.indexOf("\n") : piece.length), path, line);
    if (end > 0) yield unfinished + piece.slice(0, end);
    line += piece.split("\n").length - 1;
    unfinished = end > 0 ? piece.slice(end) : unfinished + piece;
  }
  if (unfinished !== "") yield unfinished;
}

/** Cuts lines into blocks, at a blank line where there is one, since an address or a signature has several lines. */
function blocksOf(lines: string): string[] {
  const blocks: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const blank = /\n\r?\n/.exec(lines.slice(start + BLOCK, start + 2 * BLOCK));
    end = blank
      ? start + BLOCK + blank.index + blank[0].length
      : lines.indexOf("\n", start + BLOCK) + 1 || lines.length;
    blocks.push(lines.slice(start, end));
  }
  return blocks;
}

/** JSON over several lines stays valid only if it is seen whole. `isJson` says that the input is, however it begins. */
export async function* rewriteText(
  runs: AsyncIterable<string>,
  rewriter: Rewriter,
  isJson?: boolean,
): AsyncGenerator<string> {
  let whole = "";
  let holds = isJson;
  for await (const lines of runs) {
    holds ??= OPENS_JSON.test(lines);
    if (holds) whole += lines;
    else yield* await rewriter.texts(blocksOf(lines));
    if (whole.length <= LONGEST_LINE) continue;
    throw new SpanletError(
      `The input is JSON of over ${LONGEST_LINE.toLocaleString("en")} characters. Write it as JSON Lines, as \`jq -c '.[]'\` does.`,
    );
  }
  if (holds) yield* await rewriter.texts([whole]);
}

/** Each line is a record of its own. */
export async function* rewriteJsonLines(runs: AsyncIterable<string>, rewriter: Rewriter): AsyncGenerator<string> {
  for await (const lines of runs) yield (await rewriter.texts(lines.split("\n"))).join("\n");
}

import type { DataOptions, FormatName } from "../options.ts";
import { type TextFile, unpackedName } from "../text.ts";
import { isBsnlp, readBsnlp } from "./bsnlp.ts";
import { isConll, readConll } from "./conll.ts";
import { readJson } from "./json.ts";
import { isJson } from "./json-values.ts";
import { isGeval, readGeval, readParallel } from "./parallel.ts";
import { isFastText, isLabelFirst, readFastText, readLabelFirst, readPlainText } from "./plain.ts";
import type { Reader } from "./reader.ts";
import { readBrat, readFactRuEval, readOffsetTable } from "./standoff.ts";
import { isTable, readTable } from "./table.ts";

interface Format {
  readonly read: Reader;
  /** The names of files that belong together: the text, then its labels. Each `*` is the same in all of a set. */
  readonly sets?: readonly (readonly string[])[];
  readonly recognises?: (file: TextFile, options: DataOptions) => boolean;
  /** Decides if no format recognises the content. */
  readonly extension?: RegExp;
}

/** In the order in which they are tried. */
export const FORMATS: Record<FormatName, Format> = {
  brat: { read: readBrat, sets: [["*.txt", "*.ann"]] },
  factrueval: { read: readFactRuEval, sets: [["*.txt", "*.objects", "*.spans"]] },
  bsnlp: { read: readBsnlp, sets: [["*/raw/*.txt", "*/annotated/*.out"]], recognises: isBsnlp },
  slavicner: { read: readOffsetTable, sets: [["*/raw/*.txt", "*/ner/*.tsv"]] },
  parallel: {
    read: readParallel,
    sets: [
      ["*seq.in", "*seq.out", "*label"],
      ["*text.txt", "*labels.txt"],
      ["*words.txt", "*tags.txt"],
    ],
  },
  json: { read: readJson, recognises: isJson, extension: /\.(jsonl?|ndjson)$/i },
  geval: { read: readGeval, sets: [["*/in.tsv", "*/expected.tsv"]], recognises: isGeval },
  fasttext: { read: readFastText, recognises: isFastText },
  conll: { read: readConll, recognises: isConll, extension: /\.(conll\w*|iob\d?|bio|bioes|bmes)$/i },
  csv: { read: readTable, recognises: isTable, extension: /\.csv$/i },
  tsv: { read: readTable, extension: /\.tsv$/i },
  "label-first": { read: readLabelFirst, recognises: isLabelFirst },
  text: { read: readPlainText },
};

/** The format of a file that belongs to no set. */
export function formatOf(file: TextFile, options: DataOptions): FormatName {
  const names = Object.keys(FORMATS) as FormatName[];
  const byName = names.find((name) => FORMATS[name].extension?.test(unpackedName(file.path)));
  if (byName === "json" || byName === "conll") return byName;
  const byContent = names.find((name) => FORMATS[name].recognises?.(file, options));
  if (byName && (byContent === "csv" || byContent === "label-first")) return byName;
  return byContent ?? byName ?? (options.labelColumn === undefined ? "text" : "csv");
}

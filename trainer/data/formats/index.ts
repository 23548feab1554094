import type { DataOptions, FormatName } from "../options.ts";
import { unreadLabels } from "../problems.ts";
import type { Draft, Reader, Reading } from "../records/reader.ts";
import { readTextFile, streamText, type TextFile, unpackedName } from "../text.ts";
import { isBsnlp, readBsnlp } from "./bsnlp.ts";
import { isConll, readConll } from "./conll.ts";
import { readJson } from "./json.ts";
import { isJson } from "./json-values.ts";
import { isGeval, readGeval, readParallel } from "./parallel.ts";
import { readParquet } from "./parquet.ts";
import { isFastText, isLabelFirst, readFastText, readLabelFirst, readPlainText } from "./plain.ts";
import { readYaml } from "./rasa.ts";
import { readBrat, readFactRuEval, readOffsetTable } from "./standoff.ts";
import { isTable, readTable } from "./table.ts";
import { findDelimiter } from "./table-rows.ts";
import { isWebAnno, readWebAnno } from "./webanno.ts";
import { readWorkbook } from "./workbook.ts";

interface Format {
  readonly read: Reader;
  /** Whether the file is not text, so that the reader is given only its path. */
  readonly binary?: boolean;
  /** The names of files that belong together: the text, then its labels. Each `*` is the same in all of a set. */
  readonly sets?: readonly (readonly string[])[];
  readonly recognises?: (file: TextFile, options: DataOptions) => boolean;
  /** Decides if no format recognises the content. */
  readonly extension?: RegExp;
}

/** In the order in which they are tried. */
export const FORMATS: Record<FormatName, Format> = {
  xlsx: { read: readWorkbook, binary: true, extension: /\.xls[xm]$/i },
  parquet: { read: readParquet, binary: true, extension: /\.(parquet|pq)$/i },
  webanno: { read: readWebAnno, recognises: isWebAnno },
  rasa: { read: readYaml, extension: /\.ya?ml$/i },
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

const NAMES = Object.keys(FORMATS) as FormatName[];
const NOT_READ =
  /\.(spacy|xlsb?|ods|numbers|arrow|feather|pkl|pickle|npy|h5|sqlite3?|db|tfrecords?|docx?|xm[il]|arff)$/i;

/** The format of a text file that belongs to no set. */
function formatOf(file: TextFile, byName: FormatName | undefined, options: DataOptions): FormatName {
  if (byName === "json" || byName === "rasa" || (byName === "conll" && !isWebAnno(file))) return byName;
  if (byName === "csv" && findDelimiter(file).fit > 1) return byName;
  const byContent = NAMES.find((name) => FORMATS[name].recognises?.(file, options));
  if (byName && (byContent === "csv" || byContent === "label-first")) return byName;
  return byContent ?? byName ?? ((options.labelColumn ?? "none") === "none" ? "text" : "csv");
}

const formatByName = (path: string): FormatName | undefined =>
  NAMES.find((name) => FORMATS[name].extension?.test(unpackedName(path)));

/** Whether a file that belongs to no set is plain text, judged by its name and its beginning, so that it can be streamed. */
export async function isPlainText(path: string, options: DataOptions): Promise<boolean> {
  if (formatByName(path) || NOT_READ.test(unpackedName(path))) return false;
  for await (const text of streamText(path, options)) return formatOf({ path, text }, undefined, options) === "text";
  return true;
}

/** Settles a file's format, unless that is given, and gives a function that reads it. */
export async function openFile(
  path: string,
  given: FormatName | undefined,
  options: DataOptions,
): Promise<{ format: FormatName; read(reading: Reading): Promise<Iterable<Draft>> }> {
  const [foreign] = (!given && NOT_READ.exec(unpackedName(path))) || [];
  if (foreign) throw unreadLabels({ file: path, line: 1 }, `it is a ${foreign} file`, "Or save it as .csv or .xlsx.");
  const byName = given ?? formatByName(path);
  const file = byName && FORMATS[byName].binary ? { path, text: "" } : await readTextFile(path, options);
  const format = given ?? (byName && FORMATS[byName].binary ? byName : formatOf(file, byName, options));
  return { format, read: async (reading) => FORMATS[format].read(file, reading) };
}

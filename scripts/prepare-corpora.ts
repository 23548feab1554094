// Writes the splits and mixtures that some recipes need into FOLDER/prepared. docs/accuracy.md lists the corpora.
//
//   npx tsx scripts/prepare-corpora.ts FOLDER

import { baseEnglish } from "./corpora/base-en.ts";
import { baseMultilingual } from "./corpora/base-multi.ts";
import { entities, russian, sentiment } from "./corpora/gold.ts";
import { multilingual } from "./corpora/ner-multi.ts";
import { rawEnglish, rawRussian } from "./corpora/raw.ts";
import { japanese, massive, snips, spanish, twitter } from "./corpora/splits.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the corpora.");
process.chdir(folder);

for (const prepare of [
  japanese,
  twitter,
  spanish,
  snips,
  massive,
  sentiment,
  entities,
  russian,
  rawEnglish,
  rawRussian,
  baseEnglish,
  baseMultilingual,
  multilingual,
])
  await prepare();

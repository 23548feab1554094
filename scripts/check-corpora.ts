// Reads public corpora, and compares what was read with their known sizes. docs/data.md lists the corpora.
//
//   npx tsx scripts/check-corpora.ts FOLDER [NAME...]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sum } from "d3-array";
import { labelsOf } from "../trainer/data/example.ts";
import type { DataOptions } from "../trainer/data/options.ts";
import { type Dataset, readData } from "../trainer/data/read.ts";

/** What a corpus's own count includes is what was kept, and what was left out and accounted for. */
const MEASURES = {
  texts: ({ examples, problems }) => examples.length + problems.count("no-text"),
  entities: ({ examples, problems }) =>
    sum(examples, ({ spans = [] }) => spans.length) + problems.count("overlap") + problems.count("discontinuous"),
  documents: ({ examples }) => new Set(examples.map(({ document }) => document)).size,
  tokens: ({ examples }) => sum(examples, ({ tokens = [] }) => tokens.length),
  mentions: ({ examples }) => sum(examples, ({ mentions = [] }) => mentions.length),
  types: ({ examples }) => new Set(examples.flatMap((example) => labelsOf({ ...example, labels: [] }))).size,
  classes: ({ examples }) => new Set(examples.flatMap(({ labels = [] }) => labels)).size,
  multiLabel: ({ examples }) => examples.filter(({ labels = [] }) => labels.length > 1).length,
  files: ({ files }) => files.length,
  // The `B-` tags of every column. An `I-` that continues nothing also starts an entity, which these counts omit.
  begun: ({ examples, problems }) =>
    sum(examples, ({ spans = [] }) => spans.length) + problems.count("other-column") - problems.count("stray-tag"),
  unlabelled: ({ problems }) => problems.count("unlabelled-file"),
} satisfies Record<string, (dataset: Dataset) => number>;

/** Paths separated by spaces, and for each measure the count of each path; a shorter list covers the first paths. */
type Corpus = readonly [
  name: string,
  paths: string,
  counts: Partial<Record<keyof typeof MEASURES, number[]>>,
  options?: DataOptions,
];

const PARTS = "*train* *dev* *test*";
const LANGUAGES = ["en", "es", "pl", "ru"];
const inEach = (files: string): string =>
  LANGUAGES.flatMap((code) => files.split(" ").map((file) => `${code}/${file}*`)).join(" ");

const CORPORA: readonly Corpus[] = [
  [
    "conll2003",
    "eng.train* eng.testa eng.testb",
    { texts: [14041, 3250, 3453], entities: [23499, 5942, 5648], documents: [946, 216, 231] },
  ],
  ["conll2003-gonito-rebuilt", "train dev-0 test-A", { documents: [945, 215, 230], entities: [23492, 5929, 5620] }],
  ["bsnlp2021", "bsnlp2021_train_r1", { texts: [3509], mentions: [59527] }],
  ["bsnlp2021", "bsnlp2021_test", { texts: [1440], unlabelled: [12] }],
  ["bsnlp2021", "bsnlp2021_train_r1 bsnlp2021_test", { texts: [571, 240] }, { language: ["ru"] }],
  ["slavicner", "SlavicNER", { texts: [5017], entities: [152823] }],
  ["uner-en-ewt", PARTS, { texts: [12543, 2001, 2077], entities: [7005, 966, 1088] }, { mapLabel: ["OTH="] }],
  ["wnut17", PARTS, { texts: [3394, 1009, 1287], entities: [1975, 836, 1079], types: [6] }],
  ["broad-twitter", "a.* b.* e.* f.* g.* h.*", { texts: [1000, 2000, 200, 2001, 2138, 2001] }],
  ["broad-twitter", ".", { entities: [14885] }],
  ["wikigold", ".", { documents: [145], texts: [1696], entities: [3558] }],
  ["crossner", "*/train.txt */dev.txt */test.txt", { texts: [700, 2121, 2506] }],
  ["gum", "dep", { documents: [108], texts: [4636], tokens: [98363] }],
  ["wikineural", inEach("val test"), { texts: [11590, 11597, 9540, 9618, 13520, 13585, 11540, 11580] }],
  ["wikiann", inEach("train val test"), { texts: LANGUAGES.flatMap(() => [20000, 10000, 10000]) }],
  ["factrueval2016", "devset testset", { texts: [122, 132], entities: [2611, 5019] }],
  ["nerel", "NEREL-v1.1/train NEREL-v1.1/dev NEREL-v1.1/test", { texts: [746, 94, 93], entities: [44867, 5590, 5827] }],
  ["conll2002-es", "esp.train* esp.testa esp.testb", { texts: [8323, 1915, 1517] }],
  ["kpwr", ".", { texts: [4323], entities: [4430], types: [77] }],
  ["ja-wikipedia-ner", ".", { texts: [5343], entities: [13185], types: [8] }],
  [
    "ud-japanese-gsd-ne",
    "train.bio* dev.bio test.bio *dev.ne* *test.ne*",
    { texts: [7050, 507, 543, 507, 543], types: [22] },
  ],
  ["snips", "train dev test", { texts: [13084, 700, 700], classes: [7], types: [39] }],
  ["atis", "train dev test", { texts: [4478, 500, 893], classes: [21], types: [79] }],
  ["twitter-entity-sentiment", "*training* *validation*", { texts: [74682, 1000], classes: [4], documents: [12447] }],
  ["tweeteval-sentiment", "val_text* test_text*", { texts: [2000, 12284], classes: [3] }],
  ["semeval2017-task4a", ".", { texts: [50334], classes: [3] }],
  [
    "sst2",
    "train.* dev.* test.* stsa*train stsa*dev stsa*test",
    { texts: [67349, 872, 1821, 6920, 872, 1821], classes: [2] },
  ],
  ["banking77", "train.csv test.csv", { texts: [10003, 3080], classes: [77] }],
  ["goemotions", "train.* dev.* test.*", { texts: [43410, 5426, 5427], classes: [28], multiLabel: [7102] }],
  ["goemotions", "group/train.*", { texts: [43410], classes: [4] }],
  [
    "germeval2014",
    PARTS,
    { texts: [24000, 2200, 5100], begun: [31545, 2886, 6693], types: [12] },
    { labelColumn: "2" },
  ],
  ["winer-fr", "201?/*/*", { texts: [1191], entities: [24182] }],
  ["uner-pt-bosque", PARTS, { texts: [7018, 1172, 1167], entities: [8101, 1401, 1215] }],
  ["uner-da-ddt", PARTS, { texts: [4383, 564, 565], begun: [3022, 379, 446] }],
  ["uner-sv-talbanken", PARTS, { texts: [4303, 504, 1219], entities: [967, 23, 196] }],
  // One entity of dev opens with `I-`.
  ["uner-hr-set", PARTS, { texts: [6914, 960, 1136], entities: [9264, 1372 + 1, 1536] }, { labelColumn: "3" }],
  ["uner-sk-snk", PARTS, { texts: [8483, 1060, 1061], entities: [2707, 636, 915] }],
  ["multiconer1", "es_train* nl_train* es_dev* nl_dev*", { texts: [15300, 15300, 800, 800], entities: [22528, 22331] }],
  ["multiconer2-en", "*train* *dev*", { texts: [16778, 871], entities: [25449, 1296], types: [33] }],
  // One line has spaces for its tab.
  ["worldwide-en", "processed_annotated", { files: [1075], begun: [50110 + 1], types: [9] }],
  ["litbank", "entities/brat", { texts: [100], entities: [13912], types: [6] }],
  ["ewt-nner", PARTS, { texts: [12543, 2002, 2077], begun: [10673, 1549, 1711] }, { labelColumn: "2" }],
  ...Object.entries({ train: 15000, val: 3000, test: 4500, oos_train: 100, oos_val: 100, oos_test: 1000 }).map(
    ([sheet, texts]): Corpus => [
      "clinc150",
      "data_full*",
      { texts: [texts], classes: [sheet.startsWith("oos") ? 1 : 150] },
      { sheet: [sheet] },
    ],
  ),
  ["intent-fewshot", "BANKING77/train_5 BANKING77/train_10 BANKING77/test", { texts: [385, 770, 3080], classes: [77] }],
  ["intent-fewshot", "CLINC150/train_5 CLINC150/train_10 CLINC150/test", { texts: [750, 1500, 4500], classes: [150] }],
  [
    "intent-fewshot",
    "*OOS/train/* *OOS/valid/* *OOS/test/* *OOS/id-oos/test/seq.in *OOS/ood-oos/test/*",
    { texts: [5905, 1506, 2000, 1080, 1000] },
  ],
  [
    "massive",
    "*.jsonl.gz *DE.xlsx *ES.xlsx *FR.xlsx *PL.xlsx",
    { texts: Array(5).fill(11514 + 2033 + 2974), classes: [60], types: Array(5).fill(55) },
  ],
  ["restaurants8k", "train* test*", { texts: [8198, 3731], types: [5, 5] }],
  ["pii-anon", "*technology* *legal* *adversarial*", { texts: [2133, 2057, 1606] }],
  ["pii-anon", ".", { entities: [45008] }],
  ["pii-kiji", ".", { texts: [750], entities: [2637], types: [26] }],
  ["pii-meddocan", "corpus/train corpus/dev corpus/test", { texts: [500, 250, 250], entities: [11333, 5801, 5661] }],
  [
    "pii-pl-bench",
    "corpus/core corpus/address corpus/identifiers corpus/negative corpus/robustness",
    { texts: [33, 14, 12, 14, 231] },
  ],
];

const [folder, ...only] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the corpora.");
const unpacked = mkdtempSync(join(tmpdir(), "spanlet-corpora-"));
let wrong = 0;
try {
  for (const [name, paths, counts, options = {}] of CORPORA.filter(
    ([name]) => only.length === 0 || only.includes(name),
  )) {
    const archives = readdirSync(join(folder, name)).filter((file) => file.endsWith(".tar.gz"));
    for (const archive of archives) execFileSync("tar", ["-xzf", join(folder, name, archive), "-C", unpacked]);
    for (const [i, path] of paths.split(" ").entries()) {
      const dataset = await readData([join(archives.length > 0 ? unpacked : join(folder, name), path)], options);
      const results = Object.entries(counts).flatMap(([measure, expected]) => {
        if (expected[i] === undefined) return [];
        const count = MEASURES[measure as keyof typeof MEASURES](dataset);
        if (count !== expected[i]) wrong++;
        return `${count} ${measure}${count === expected[i] ? "" : ` (WRONG: expected ${expected[i]})`}`;
      });
      console.log(`${name}/${path} as ${dataset.files[0].format}: ${results.join(", ")}`);
    }
  }
} finally {
  rmSync(unpacked, { recursive: true });
}
console.log(wrong === 0 ? "Every count is as expected." : `${wrong} counts are wrong.`);
process.exitCode = wrong === 0 ? 0 : 1;

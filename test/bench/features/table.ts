import { group, max, median } from "d3-array";
import { nodeDriver } from "../driver.ts";
import { figure, markdownTable } from "../markdown.ts";
import { race } from "../race.ts";
import { given } from "../setup.ts";
import { FEATURES, type Feature } from "./features.ts";
import { LARGEST } from "./inputs.ts";
import type { Interface } from "./interfaces.ts";
import { LANGUAGES, type Language } from "./languages.ts";

/** Ten times the input may cost this much more. The rest is for noise, and for garbage collection. */
export const MOST_GROWTH = 15;

/** A heap grows, and V8 compiles, in steps of about this size. A smaller cost is counted as one step. */
const LEAST = { memory: 8, time: 20 };

/** The short inputs come last, so that they meet code that V8 has finished compiling. */
const SIZES = ["tenth", "large", "page", "sentence"] as const;

export interface Timing {
  /** Milliseconds for a sentence, a page and the largest input; or one figure, if there is no input. */
  readonly times: readonly number[];
  /** What the largest input costs, over what a tenth of it does. Memory counts from its level for short inputs. */
  readonly growth?: { readonly time: number; readonly memory: number };
}

export interface FeatureRow {
  readonly name: string;
  readonly feature: string;
  readonly through: string;
  readonly language: Language;
  measure(): Promise<Timing>;
}

async function timeFeature(feature: Feature, open: Interface, language: Language): Promise<Timing> {
  const inputs = await feature.inputs(language);
  await using session = await open(language);
  const warm = await session.warmUp?.(inputs.warm);
  const costs = [];
  for (const size of SIZES) costs.push(await session.costOf(inputs[size]));
  const [tenth, large, page, sentence] = costs;
  const [small, big] = [tenth, large].map(({ memory }) => Math.max(LEAST.memory, memory - (warm ?? sentence).memory));
  return {
    times: [sentence.time, page.time, large.time],
    growth: { time: large.time / Math.max(LEAST.time, tenth.time), memory: big / small },
  };
}

async function timeExport(language: Language): Promise<Timing> {
  await using driver = nodeDriver("export", given(LANGUAGES[language].tagger));
  const [times] = await race([async () => (await driver.ask("export")).cpu], 3);
  return { times: [median(times) as number] };
}

const languages = Object.keys(LANGUAGES) as Language[];

const rowsOf = (feature: string, through: string, measure: (language: Language) => Promise<Timing>): FeatureRow[] =>
  languages
    .filter((language) => (FEATURES[feature]?.language ?? language) === language)
    .map((language) => ({
      name: `features/${feature}/${through}/${language}`,
      feature,
      through,
      language,
      measure: () => measure(language),
    }));

export const FEATURE_ROWS: readonly FeatureRow[] = [
  ...Object.entries(FEATURES).flatMap(([name, feature]) =>
    Object.entries(feature.interfaces).flatMap(([through, open]) =>
      rowsOf(name, through, (language) => timeFeature(feature, open, language)),
    ),
  ),
  ...rowsOf("export", "library", timeExport),
  // Training is by far the slowest, and its command calls this same function in every language.
].filter(({ feature, through, language }) => feature !== "training" || through !== "library" || language === "en");

export const growsTooFast = ({ growth }: Timing): boolean => Math.max(0, ...Object.values(growth ?? {})) > MOST_GROWTH;

/** A line for each feature and interface. Each time is given for all the languages, and each growth for the worst. */
export function featureTable(measured: readonly (readonly [FeatureRow, Timing])[]): string {
  const largest = LARGEST < 1e6 ? `${LARGEST / 1e3} kB` : `${LARGEST / 1e6} MB`;
  const head = ["Feature", "Through", "A sentence", "A page", largest, "Time grows", "Memory grows"];
  const lines = Array.from(group(measured, ([row]) => `${row.feature} ${row.through}`).values(), (pairs) => {
    const [[{ feature, through }]] = pairs;
    const timings = languages.map((language) => pairs.find(([row]) => row.language === language)?.[1]);
    const times = [-3, -2, -1].map((size) => {
      const figures = timings.map((timing) => timing?.times.at(size));
      return figures.some(Boolean) ? figures.map((time) => (time ? figure(time) : "-")).join(" / ") : "";
    });
    const growths = (["time", "memory"] as const).map((kind) => {
      const worst = max(timings, (timing) => timing?.growth?.[kind]);
      if (worst === undefined) return "";
      return worst > MOST_GROWTH ? `**${figure(worst)}x**` : `${figure(worst)}x`;
    });
    return [feature, through, ...times, ...growths];
  });
  return `Milliseconds of CPU, in English / Russian / Japanese:\n\n${markdownTable([head, ...lines], 2)}`;
}

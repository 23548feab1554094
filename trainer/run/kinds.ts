import { sum } from "d3-array";
import type { Head } from "../../shared/heads/index.ts";
import { layersOf } from "../../shared/heads/tags/nesting.ts";
import type { Dataset } from "../corpus/dataset.ts";
import type { Example } from "../data/example.ts";
import { withBothLabels } from "../data/task.ts";
import { DEFAULTS } from "../settings/defaults.ts";
import type { Reporter } from "../system/progress.ts";
import { counted } from "../system/terminal.ts";

/** How many inner layers of tags the examples call for. A depth that hardly any span has is not worth a layer's time. */
function innerLayersFor(examples: readonly Example[], log: Reporter["log"]): number {
  const counts: number[] = [];
  for (const { spans = [] } of examples) {
    for (const [depth, { length }] of layersOf(spans).entries()) counts[depth] = (counts[depth] ?? 0) + length;
  }
  const { nestedShares } = DEFAULTS;
  let layers = 0;
  while (layers < nestedShares.length && counts[layers + 1] >= nestedShares[layers] * sum(counts)) layers++;
  if (layers > 0) log(`entities nest, so the model finds them ${layers + 1} deep (--no-nested keeps the outermost)`);
  const deeper = sum(counts.slice(layers + 1));
  if (deeper > 0) log(`too few spans lie over ${layers + 1} deep to learn from: ${counted(deeper, "span")} left out`);
  return layers;
}

/** The heads that a dataset calls for. Folds may differ in their inner layers, so those come last. */
export function kindsFor({ task, train }: Dataset, nested: boolean, log: Reporter["log"]): Head["kind"][] {
  if (task !== "ner") return [task === "lm" ? "language" : "classes"];
  const inner = new Array<Head["kind"]>(nested ? innerLayersFor(train, log) : 0).fill("inner-tags");
  return withBothLabels(train) ? ["tags", "classes", ...inner] : ["tags", ...inner];
}

import type { Example } from "./example.ts";
import { readConll } from "./formats/conll.ts";
import type { DataOptions } from "./options.ts";
import { Problems } from "./problems.ts";
import { readWhole } from "./text.ts";

export interface Dataset {
  readonly examples: Example[];
  readonly problems: Problems;
}

export async function readData(sources: readonly string[], options: DataOptions): Promise<Dataset> {
  const problems = new Problems(options.skipInvalid);
  const examples: Example[] = [];
  for (const source of sources) {
    const file = await readWhole(source, options);
    for (const example of readConll(file, { options, problems, companions: [], explain() {} })) examples.push(example);
  }
  problems.throwErrors();
  return { examples, problems };
}

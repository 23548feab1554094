import type { Origin } from "./example.ts";
import { type Problems, quote } from "./problems.ts";

const EVERY_OTHER = "*";

/** The renaming and dropping that `--map-label` asks for. */
export class LabelMap {
  readonly #targets = new Map<string, string>();
  readonly #used = new Set<string>();

  constructor(entries: readonly string[] = []) {
    for (const entry of entries) {
      const at = entry.lastIndexOf("=");
      this.#targets.set(entry.slice(0, at).trim(), entry.slice(at + 1).trim());
    }
  }

  /** The label's new name, or "" if it is dropped. What another label is renamed to counts as named. */
  get(label: string): string {
    if (this.#targets.size === 0) return label;
    const named = this.#targets.has(label) || [...this.#targets.values()].includes(label);
    const key = named ? label : EVERY_OTHER;
    this.#used.add(key);
    return this.#targets.get(key) ?? label;
  }

  /** A mapping that matched nothing is most likely misspelt. */
  reportUnused(origin: Origin, problems: Problems): void {
    for (const label of this.#targets.keys()) {
      if (this.#used.has(label) || label === EVERY_OTHER) continue;
      problems.add("unused-mapping", origin, `no label is ${quote(label)}. Spell it in --map-label as the data does.`);
    }
  }
}

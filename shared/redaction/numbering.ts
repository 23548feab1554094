import type { Span } from "../text/schemes.ts";
import { checkMapping, LONGEST_LABEL, type Mapping, PLACEHOLDER } from "./restore.ts";

/** Where a value stands, which decides how its placeholder is written. */
export type Place = "text" | "number" | "tag";

/** The label of text that is hidden only because it looks like a placeholder. */
const LOOKALIKE = "TEXT";

/** A label that needs no escaping in any format. */
const safeLabel = (label: string): string =>
  /^[A-Z]{1,20}$/.test(label) ? label : [...label.replace(/[^\p{L}\p{N}]+/gu, "_")].slice(0, LONGEST_LABEL).join("");

const nameIn = (placeholder: string): string => placeholder.replace(/^(?:"?\[|x-)|(?:\]"?|-)$/g, "");
const labelIn = (placeholder: string): string => nameIn(placeholder).replace(/_\d+$/, "");

/** Gives each distinct value a placeholder of its own, and keeps the mapping that restores them. */
export class Numbering {
  readonly mapping: Record<string, string> = {};
  private readonly placeholders: Record<Place, Map<string, string>> = {
    text: new Map(),
    number: new Map(),
    tag: new Map(),
  };
  /** The names that are in use, or that some text has looked like. */
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();
  private readonly labels: Set<string>;

  /** `labels` are those of the tagger, and `earlier` is a mapping to go on from. */
  constructor(labels: readonly string[], earlier: Mapping = {}) {
    checkMapping(earlier);
    this.labels = new Set([...labels.map(safeLabel), LOOKALIKE]);
    for (const [placeholder, value] of Object.entries(earlier)) {
      this.mapping[placeholder] = value;
      this.taken.add(nameIn(placeholder));
      this.labels.add(labelIn(placeholder));
      if (labelIn(placeholder) === LOOKALIKE) this.reserve(value);
      if (placeholder[0] === '"') continue;
      const place = placeholder[0] === "x" ? "tag" : Object.hasOwn(earlier, `"${placeholder}"`) ? "number" : "text";
      this.placeholders[place].set(value, placeholder);
    }
  }

  /** The personal values so far, each with its label. */
  values(): [value: string, label: string][] {
    return Object.entries(this.mapping).flatMap(([placeholder, value]): [string, string][] =>
      labelIn(placeholder) === LOOKALIKE ? [] : [[value, labelIn(placeholder)]],
    );
  }

  /**
   * What a text has that could be taken for a placeholder, now or later in a conversation. It must be hidden like a
   * value, and its name is never given out.
   */
  reserve(text: string): Span[] {
    const spans: Span[] = [];
    for (const { 0: found, index } of text.matchAll(PLACEHOLDER)) {
      if (!this.labels.has(labelIn(found))) continue;
      const quotes = found[0] === '"' ? 1 : 0;
      this.taken.add(nameIn(found));
      spans.push({ start: index + quotes, end: index + found.length - quotes, label: LOOKALIKE });
    }
    return spans;
  }

  placeholderFor(value: string, label: string, place: Place): string {
    const known = this.placeholders[place].get(value);
    if (known) return known;
    const name = this.nextName(safeLabel(label));
    const placeholder = place === "tag" ? `x-${name}-` : `[${name}]`;
    this.placeholders[place].set(value, placeholder);
    this.mapping[placeholder] = value;
    // A hidden number has become a string. This entry takes its quotes away again.
    if (place === "number") this.mapping[`"${placeholder}"`] = value;
    return placeholder;
  }

  private nextName(label: string): string {
    let count = (this.counts.get(label) ?? 0) + 1;
    while (this.taken.has(`${label}_${count}`)) count++;
    this.counts.set(label, count);
    return `${label}_${count}`;
  }
}

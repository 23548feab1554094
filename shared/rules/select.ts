import { SpanletError } from "../errors.ts";
import { textOf } from "../input.ts";
import type { Entity, Input, PredictOptions, Tagger, Tagging } from "../model.ts";
import { withEntities } from "./entities.ts";

export interface SelectOptions extends Pick<PredictOptions, "offsets"> {
  /** Entities that score less are neither returned nor redacted. */
  readonly minScore?: number;
  /** Only entities with these labels are returned. */
  readonly labels?: readonly string[];
  /** Adds `redacted`. `true` hides the entities returned; a list hides those with its labels, returned or not. */
  readonly redact?: boolean | readonly string[];
}

export interface Redaction {
  /** The text with `[LABEL]` in place of each entity. */
  readonly redacted?: string;
}

/** A label with a slip in it would match nothing, and leave in the text what it was meant to hide. */
function setOf(option: string, labels: readonly string[], tagger: Tagger): Set<string> {
  const known = new Set(tagger.labels);
  const unknown = labels.find((label) => !known.has(label));
  if (unknown === undefined) return new Set(labels);
  const shown = JSON.stringify(unknown.slice(0, 60));
  throw new SpanletError(`"${option}" names ${shown}, which the model lacks. Use: ${tagger.labels.join(", ")}.`);
}

function hide(text: string, entities: readonly Entity[]): string {
  const marks = new Map<string, string>();
  const parts: string[] = [];
  let at = 0;
  for (const { start, end, label } of entities) {
    if (!marks.has(label)) marks.set(label, `[${label}]`);
    parts.push(text.slice(at, start), marks.get(label) as string);
    at = end;
  }
  return parts.join("") + text.slice(at);
}

/**
 * Runs a tagger, and filters and redacts what it finds.
 *
 * ```ts
 * const [{ redacted }] = await selectEntities(tagger, ["Anna lives in Oslo"], { redact: ["PER"] });
 * ```
 */
export async function selectEntities(
  tagger: Tagger,
  inputs: readonly Input[],
  { offsets, minScore = 0, labels, redact = false }: SelectOptions,
): Promise<(Tagging & Redaction)[]> {
  if (minScore === 0 && !labels && !redact) return tagger.predictMany(inputs, { offsets });
  const returned = setOf("labels", labels ?? tagger.labels, tagger);
  const hidden = typeof redact === "boolean" ? returned : setOf("redact", redact, tagger);
  return (await tagger.predictMany(inputs)).map((tagging, i) => {
    const among = (wanted: Set<string>): Entity[] =>
      tagging.entities.filter(({ label, score }) => score >= minScore && wanted.has(label));
    const redaction = redact && { redacted: hide(textOf(inputs[i]), among(hidden)) };
    return { ...withEntities(tagging, among(returned), inputs[i], offsets), ...redaction };
  });
}

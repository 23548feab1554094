import { SpanletError } from "../errors.ts";
import { withMinScore } from "../heads/classes/answers.ts";
import { textOf } from "../input.ts";
import type { Input, PredictOptions, Tagger, Tagging } from "../model.ts";
import { controlSequencesIn, withoutControlSequences } from "../redaction/control-sequences.ts";
import { Numbering } from "../redaction/numbering.ts";
import { redactSpans } from "../redaction/redact.ts";
import { KnownValues } from "../redaction/repeats.ts";
import type { Mapping } from "../redaction/restore.ts";
import { ALL_FOUND, type Found, type RuledOptions, type RuledTagging, withEntities } from "./entities.ts";
import { Draft, type Policy, spansToHide } from "./hiding.ts";
import { outside } from "./overlaps.ts";

export const PLACEHOLDER_STYLES = ["label", "numbered"] as const;

export interface SelectOptions extends Pick<PredictOptions, "offsets" | "abstain"> {
  /** From 0 to 1. Entities that score less are neither returned nor redacted. */
  readonly minScore?: number;
  /** Only entities with these labels are returned. */
  readonly labels?: readonly string[];
  /**
   * Adds `redacted`, which hides all that the model or a rule found under some labels, even where it lost an overlap.
   * `true` takes the labels that are returned, and a list names them.
   */
  readonly redact?: boolean | readonly string[];
  /** `"numbered"` writes `[PER_1]` in place of `[PER]`, and adds the `mapping` that restores the text. */
  readonly placeholders?: (typeof PLACEHOLDER_STYLES)[number];
  /** The `mapping` of an earlier result. Its values keep their placeholders, and are hidden wherever they stand. */
  readonly mapping?: Mapping;
}

export interface Redaction {
  /** The text with `[LABEL]` in place of each entity. JSON, HTML and Markdown stay valid. */
  readonly redacted?: string;
  /** With numbered placeholders: the earlier mapping and the values of all the inputs. The results share one object. */
  readonly mapping?: Mapping;
}

const OPTIONS = ["redact", "labels", "minScore", "offsets", "abstain", "placeholders", "mapping"];

const shown = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value.slice(0, 60)) : String(value).slice(0, 60);

/** A misspelt label would match nothing, and leave in the text what it was meant to hide. */
function checkLabels(option: string, labels: readonly string[], tagger: Tagger): void {
  if (!Array.isArray(labels)) {
    const wanted = option === "redact" ? "true, false or a list of labels" : "a list of labels";
    throw new SpanletError(`"${option}" is ${shown(labels)}, but must be ${wanted}.`);
  }
  const known = new Set(tagger.labels);
  for (const label of labels) {
    if (known.has(label)) continue;
    throw new SpanletError(`"${option}" names ${shown(label)}, which the model lacks. Use: ${[...known].join(", ")}.`);
  }
}

/** Refuses options that would hide nothing, or less than their caller meant. Importing the library loads no zod. */
function checkOptions(options: SelectOptions, tagger: Tagger): void {
  if (tagger.task !== "ner") throw new SpanletError("selectEntities needs a tagger, and this model is not one.");
  const { minScore = 0, labels, redact = false, placeholders, mapping } = options;
  const unknown = Object.keys(options).find((option) => !OPTIONS.includes(option));
  if (unknown !== undefined) {
    throw new SpanletError(`selectEntities has no option ${shown(unknown)}. Use: ${OPTIONS.join(", ")}.`);
  }
  if (typeof minScore !== "number" || !(minScore >= 0 && minScore <= 1)) {
    throw new SpanletError(`"minScore" is ${shown(minScore)}, but must be a number from 0 to 1, such as 0.9.`);
  }
  if (labels !== undefined) checkLabels("labels", labels, tagger);
  if (typeof redact !== "boolean") checkLabels("redact", redact, tagger);
  if (redact === true && labels?.length === 0) {
    throw new SpanletError(
      '"redact": true hides the labels in "labels", which is empty, so nothing would be hidden. ' +
        'List the labels to hide in "redact", or leave "labels" out.',
    );
  }
  if (typeof redact !== "boolean" && redact.length === 0) {
    throw new SpanletError('"redact" is an empty list, so nothing would be hidden. List some labels, or pass true.');
  }
  if (placeholders !== undefined && !PLACEHOLDER_STYLES.includes(placeholders)) {
    throw new SpanletError(`"placeholders" is ${shown(placeholders)}, but must be "label" or "numbered".`);
  }
  if (placeholders !== undefined && !redact) {
    throw new SpanletError('"placeholders" is for redaction, which was not asked for. Add "redact": true.');
  }
  if (mapping !== undefined && placeholders !== "numbered") {
    throw new SpanletError('"mapping" is for numbered placeholders. Add "placeholders": "numbered", or leave it out.');
  }
}

/** A tagger with one set of options. With numbered placeholders, it remembers its values from call to call. */
export class Selector {
  private readonly returned: ReadonlySet<string>;
  private readonly policy: Policy;
  private readonly numbering: Numbering | undefined;
  private known: KnownValues | undefined;

  constructor(
    private readonly tagger: Tagger,
    private readonly options: SelectOptions,
  ) {
    checkOptions(options, tagger);
    const { minScore = 0, labels, redact = false, placeholders, mapping } = options;
    this.returned = new Set(labels ?? tagger.labels);
    this.policy = { labels: typeof redact === "boolean" ? this.returned : new Set(redact), minScore };
    this.numbering = placeholders === "numbered" ? new Numbering(tagger.labels, mapping) : undefined;
  }

  get mapping(): Mapping | undefined {
    return this.numbering?.mapping;
  }

  /** The results of `selectEntities`. */
  async select(inputs: readonly Input[]): Promise<(Tagging & Redaction)[]> {
    const { offsets, abstain, minScore = 0, redact } = this.options;
    const [taggings, drafts] = redact ? await this.draft(inputs) : [await this.tagger.predictMany(inputs, { abstain })];
    const redacted = drafts && this.redacted(inputs, this.spansIn(inputs, drafts));
    const { mapping } = this;
    return taggings.map((tagging, i) => {
      const entities = tagging.entities.filter(({ label, score }) => score >= minScore && this.returned.has(label));
      const result = withEntities(withMinScore(tagging, minScore), entities, inputs[i], offsets);
      return { ...result, ...(redacted && { redacted: redacted[i] }), ...(mapping && { mapping }) };
    });
  }

  /** What redaction hides in each input: in order, disjoint, and in UTF-16 offsets. */
  async hidden(inputs: readonly Input[]): Promise<Found[][]> {
    this.known ??= this.mappedValues();
    const [, drafts] = await this.draft(inputs);
    return this.spansIn(inputs, drafts, this.known);
  }

  /** The inputs with `spans` hidden. */
  redacted(inputs: readonly Input[], spans: readonly (readonly Found[])[]): string[] {
    const { numbering } = this;
    const texts = inputs.map(textOf);
    const lookalikes = texts.map((text) => numbering?.reserve(text) ?? []);
    return texts.map((text, i) => redactSpans(text, lookalikes[i].concat(spans[i]), numbering));
  }

  /** Tags the inputs for redaction. What only that needs goes into the drafts, and is then let go. */
  private async draft(inputs: readonly Input[]): Promise<[Tagging[], Draft[]]> {
    const asked: RuledOptions = { abstain: this.options.abstain, uncertainTokens: true, [ALL_FOUND]: true };
    const read = inputs.map(withoutControlSequences);
    const full: RuledTagging[] = await this.tagger.predictMany(read, asked);
    const taggings = full.map(({ [ALL_FOUND]: _, uncertainTokens: __, ...tagging }, i) => {
      if (read[i] === inputs[i]) return tagging;
      const text = textOf(inputs[i]);
      for (const entity of tagging.entities) Object.assign(entity, { text: text.slice(entity.start, entity.end) });
      return tagging;
    });
    return [taggings, full.map((tagging, i) => new Draft(read[i], tagging, this.policy))];
  }

  private mappedValues(): KnownValues {
    const known = new KnownValues();
    for (const [value, label] of this.numbering?.values() ?? []) known.add(value, label);
    return known;
  }

  /**
   * Inputs that share a mapping also share their values. Otherwise none has a bearing on another. Unless it is given,
   * the index of values lasts only for this call, since beside the mapping it would double a long text's memory.
   */
  private spansIn(inputs: readonly Input[], drafts: readonly Draft[], known?: KnownValues): Found[][] {
    const hidden = this.numbering
      ? spansToHide(drafts, known ?? this.mappedValues())
      : drafts.map((draft) => spansToHide([draft], new KnownValues())[0]);
    return hidden.map((spans, i) => {
      const text = textOf(inputs[i]);
      return drafts[i].text === text ? spans : outside(spans, controlSequencesIn(text), text);
    });
  }
}

/** What `redact` would hide in each input, by default under all labels: in order, disjoint, and in UTF-16 offsets. */
export const hiddenSpans = async (
  tagger: Tagger,
  inputs: readonly Input[],
  options: Pick<SelectOptions, "redact" | "minScore"> = {},
): Promise<Found[][]> => new Selector(tagger, { ...options, redact: options.redact || true }).hidden(inputs);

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
  options: SelectOptions = {},
): Promise<(Tagging & Redaction)[]> {
  if (!Array.isArray(inputs)) throw new SpanletError("selectEntities takes a list of inputs. For one, pass [text].");
  const { offsets, abstain, minScore = 0, labels, redact } = options;
  if (minScore !== 0 || labels || redact) return new Selector(tagger, options).select(inputs);
  checkOptions(options, tagger);
  return tagger.predictMany(inputs, { offsets, abstain });
}

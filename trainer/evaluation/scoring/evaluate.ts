import type { Classification, Classifier, Entity, Tagger } from "../../../shared/model.ts";
import type { Example } from "../../data/example.ts";
import { shareOf } from "../../data/tally.ts";
import { tokensOf } from "../../data/tokens.ts";
import { type BsnlpScores, scoreBsnlp } from "./bsnlp.ts";
import { type ClassScores, sameClasses, scoreClasses } from "./classes.ts";
import type { LabelledScores } from "./counts.ts";
import { type Exposure, exposuresOf, type RedactionScores, scoreRedaction } from "./redaction.ts";
import { classesOf, inputOf, predictAll } from "./results.ts";
import { countSpans, innerSpansOf, scoreSpans, scoreTokens } from "./spans.ts";

export interface EntityScores
  extends LabelledScores,
    Partial<Pick<ClassScores, "accuracy" | "refused" | "outOfScopeRecall">> {
  readonly tokenLevel: LabelledScores;
  /** Present if the data nests: the recall of the spans that lie inside another. */
  readonly innerRecall?: number;
  /** Present if the data is a BSNLP tree. */
  readonly bsnlp?: BsnlpScores;
  readonly redaction?: RedactionScores;
  /** With both heads: the fraction of texts whose classes and entities are all right. */
  readonly exactMatch?: number;
  /** With both heads: all the scores of the classes, of which the main ones also stand beside `f1`. */
  readonly classes?: ClassScores;
}

/** What a model's classes for one text are judged by. */
export interface Verdict {
  /** The score of each predicted class. */
  readonly scores: readonly number[];
  /** Whether the answer was `label: null`. */
  readonly refused: boolean;
  /** Only with `abstain`: the model has none of the text's classes, so that the right answer is to refuse. */
  readonly outOfScope: boolean;
  readonly right: boolean;
}

interface Assessed<Task, Predicted, Scores> {
  readonly task: Task;
  readonly examples: readonly Example[];
  /** One for each example. */
  readonly predicted: readonly Predicted[];
  readonly scores: Scores;
}

export interface ClassAssessment extends Assessed<"classify", readonly string[], ClassScores> {
  readonly verdicts: readonly Verdict[];
}

export interface EntityAssessment extends Assessed<"ner", readonly Entity[], EntityScores> {
  /** Present if both the model and the examples have classes too. */
  readonly classes?: ClassAssessment;
  readonly exposures?: readonly Exposure[];
}

/** What a model made of some examples, and how well it did. */
export type Assessment = EntityAssessment | ClassAssessment;

export interface AssessOptions {
  /** Sends examples that have tokens as their text, so that the model cuts the tokens and sentences itself. */
  readonly plainText?: boolean;
  /** Lets the model refuse texts. Those whose classes it lacks are then out of scope, and count only in `outOfScopeRecall`. */
  readonly abstain?: boolean;
  /** The classes that are in scope, if they are not just the model's. */
  readonly scope?: readonly string[];
  /** Adds a tagger's `redaction` scores. */
  readonly redaction?: boolean;
}

/** One for each head. */
export const partsOf = (assessment: Assessment): Assessment[] =>
  assessment.task === "ner" && assessment.classes ? [assessment, assessment.classes] : [assessment];

/** How many spans of a text were missed or spurious, and 1 more if its classes are wrong. */
export function errorsIn(assessment: Assessment, text: number): number {
  if (assessment.task === "classify") return Number(!assessment.verdicts[text].right);
  const { examples, predicted, classes } = assessment;
  const { missed, spurious } = countSpans(examples[text].spans ?? [], predicted[text]).total;
  return missed + spurious + (classes ? errorsIn(classes, text) : 0);
}

/** `scope` is given only if the model was allowed to abstain. */
function assessClasses(
  examples: readonly Example[],
  answers: readonly Partial<Classification>[],
  scope: readonly string[] | undefined,
): ClassAssessment {
  const known = new Set(scope);
  const gold = examples.map(({ labels = [] }) => labels);
  const predicted = answers.map(classesOf);
  const verdicts = answers.map(({ label, labels = [] }, i): Verdict => {
    const refused = label === null;
    const outOfScope = scope !== undefined && gold[i].length > 0 && !gold[i].some((one) => known.has(one));
    const scores = predicted[i].map((_, rank) => labels[rank]?.score ?? 1);
    return { scores, refused, outOfScope, right: outOfScope ? refused : sameClasses(gold[i], predicted[i]) };
  });
  const inScope = <Value>(values: readonly Value[]): Value[] => values.filter((_, i) => !verdicts[i].outOfScope);
  const outside = verdicts.filter(({ outOfScope }) => outOfScope);
  const scores = {
    ...scoreClasses(inScope(gold), inScope(predicted)),
    ...(scope && { refused: shareOf(inScope(verdicts), ({ refused }) => refused) }),
    ...(outside.length > 0 && { outOfScopeRecall: shareOf(outside, ({ refused }) => refused) }),
  };
  return { task: "classify", examples, predicted, verdicts, scores };
}

function assessEntities(examples: readonly Example[], predicted: readonly (readonly Entity[])[]): EntityAssessment {
  const gold = examples.map(({ spans = [] }) => spans);
  const inner = gold.map(innerSpansOf);
  const keys = examples.flatMap(({ mentions }) => (mentions ? [mentions] : []));
  const scores = {
    ...scoreSpans(gold, predicted),
    tokenLevel: scoreTokens(gold, predicted, examples.map(tokensOf)),
    ...(inner.some((spans) => spans.length > 0) && { innerRecall: scoreSpans(inner, predicted).recall }),
    ...(keys.length === examples.length && { bsnlp: scoreBsnlp(keys, predicted) }),
  };
  return { task: "ner", examples, predicted, scores };
}

function withClasses(entities: EntityAssessment, classes: ClassAssessment): EntityAssessment {
  const both = { ...entities, classes };
  const inScope = [...classes.verdicts.keys()].filter((text) => !classes.verdicts[text].outOfScope);
  const exactMatch = shareOf(inScope, (text) => errorsIn(both, text) === 0);
  const { f1, macroF1, microF1, labels, ...main } = classes.scores;
  return { ...both, scores: { ...entities.scores, ...main, exactMatch, classes: classes.scores } };
}

/** Runs the model as the worker does, so that its scores are those of what is served. */
export async function assess(
  model: Tagger | Classifier,
  examples: readonly Example[],
  options: AssessOptions = {},
): Promise<Assessment> {
  const { plainText, abstain, redaction } = options;
  const inputs = examples.map((example) => (plainText ? example.text : inputOf(example)));
  const scopeOf = (own: readonly string[]): readonly string[] | undefined =>
    abstain ? (options.scope ?? own) : undefined;
  if (model.task === "classify") {
    return assessClasses(examples, await predictAll(model, inputs, { abstain }), scopeOf(model.labels));
  }
  const answers = await predictAll(model, inputs, { abstain });
  const predicted = answers.map(({ entities }) => entities);
  let assessment = assessEntities(examples, predicted);
  if (redaction) {
    const exposures = await exposuresOf(model, examples, inputs);
    assessment = { ...assessment, exposures, scores: { ...assessment.scores, redaction: scoreRedaction(exposures) } };
  }
  if (!model.classes || !examples.every(({ labels }) => labels)) return assessment;
  return withClasses(assessment, assessClasses(examples, answers, scopeOf(model.classes)));
}

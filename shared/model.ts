import type { OffsetUnit } from "./text/offsets.ts";
import type { Span } from "./text/schemes.ts";

/** A text of any length, or one sentence already cut into tokens. Offsets into tokens index `tokens.join(" ")`. */
export type Input = string | { readonly tokens: readonly string[] };

export interface Entity extends Span {
  readonly text: string;
  /** The probability that exactly this span has this label. */
  readonly score: number;
}

/** A tagger that has `classes` also gives the fields of a `Classification`. */
export interface Tagging extends Partial<Classification> {
  /**
   * In the order of their starts. They overlap only if the tagger is `nested`: one may then lie wholly inside another,
   * which it follows.
   */
  readonly entities: Entity[];
  /** One IOB2 tag for each token, if the input came as tokens. They mark the outermost entities. */
  readonly tags?: string[];
  /** With `tags`, from a `nested` tagger: a row of tags for each further depth that this input has. */
  readonly innerTags?: string[][];
  /** With `details`: for each token that the model read, the probability of the outermost tag that it was given. */
  readonly tokenScores?: number[];
  /** With `details`: where each of those tokens starts and ends. */
  readonly tokenOffsets?: [start: number, end: number][];
  /** With `candidates`: every span that has a probability of 1% or more to be an outermost entity. They may overlap. */
  readonly candidates?: Entity[];
  /** With `uncertainTokens`: the tokens outside every entity that have a probability of 1% or more to lie in one, in order. */
  readonly uncertainTokens?: Entity[];
}

export interface PredictOptions {
  /** What `start` and `end` count. The default, `"utf16"`, suits `text.slice(start, end)`. */
  readonly offsets?: OffsetUnit;
  /** Adds a tagger's `tokenScores` and `tokenOffsets`, or a classifier's `logit`s. */
  readonly details?: boolean;
  /** Adds a tagger's `candidates`. */
  readonly candidates?: boolean;
  /** Adds a tagger's `uncertainTokens`. */
  readonly uncertainTokens?: boolean;
  /** Gives `label: null` for a text that is unlike those that the model was trained on. The model must have `canAbstain`. */
  readonly abstain?: boolean;
  /** A classifier gives `label: null` if its best score is below this. For a tagger, pass it to `selectEntities`. */
  readonly minScore?: number;
}

export interface ScoredLabel {
  readonly label: string;
  readonly score: number;
  /** With `details`: the score before it became a probability. */
  readonly logit?: number;
}

export interface Classification {
  /** The likeliest label. It is null for a text with no tokens, and for one that `abstain` or `minScore` refuses. */
  readonly label: string | null;
  /** Null whenever `label` is. */
  readonly score: number | null;
  /** Every label with its probability, the likeliest first. A refused text has them too. */
  readonly labels: ScoredLabel[];
  /** From a multi-label model: the labels that apply, which may be none. */
  readonly selected?: string[];
}

export interface GenerateOptions {
  /** How many tokens to write: 50 by default, and at most `MOST_TOKENS`. */
  readonly maxTokens?: number;
  /** A model that can end its text, as a transformer can, does not do so before this many tokens. */
  readonly minTokens?: number;
  /** In place of `maxTokens`, as Python's `max_length`: it also counts the prompt, or a summary's opening token. */
  readonly maxLength?: number;
  /** The same for `minTokens`. */
  readonly minLength?: number;
  /** Above 1, a transformer draws nothing, but searches for the likeliest text among this many at a time. */
  readonly beams?: number;
  /** 0.8 by default; 0 always takes the likeliest token. */
  readonly temperature?: number;
  /** Draws from this many of the likeliest tokens: 40 by default; 0 for all. For a mask, how many fills: 5. */
  readonly topK?: number;
  /** Draws from the fewest tokens whose probabilities add up to this. */
  readonly topP?: number;
  /** The same seed, prompt and engine give the same text. Without one, each call differs. */
  readonly seed?: number;
  /** Writing ends before the first of these strings. */
  readonly stop?: readonly string[];
  /** How many continuations to write, at most `MOST_SAMPLES`. */
  readonly samples?: number;
  /** For a mask: score these words and no others. */
  readonly targets?: readonly string[];
}

export interface Generation {
  /** What follows the prompt. */
  readonly text: string;
  /** If more than one was asked for: all of them, beginning with `text`. */
  readonly samples?: string[];
}

export interface Fill {
  readonly text: string;
  readonly score: number;
}

/** One token of generated text. */
export interface Piece {
  /** Which continuation it belongs to, from 0. */
  readonly sample: number;
  /** Its number in the model's vocabulary. */
  readonly id: number;
  /** What it adds to the text. That lags while the end of the text could be the start of a stop string. */
  readonly text: string;
  readonly logProbability: number;
  /** On a sample's last piece: why there are no more. */
  readonly finish?: "length" | "stop";
  /** On a sample's last piece: how many tokens the prompt has. */
  readonly promptTokens?: number;
  /** Set on the token with which a model ends its text. */
  readonly special?: boolean;
}

export interface ReadOptions extends Pick<PredictOptions, "offsets"> {
  /** Required. */
  readonly question?: string;
  /** Above 1, adds that many `answers`. */
  readonly topK?: number;
  /** Gives an empty answer if that is likelier than any span. It suits a model trained for it, as on SQuAD 2. */
  readonly abstain?: boolean;
}

/** Whole words of the text. It is empty if there is no answer. */
export interface Answer {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The probability of exactly this span, within the window of the text that holds it. */
  readonly score: number;
}

export interface Perplexity {
  readonly perplexity: number;
  /** The tokens predicted, counting the end of each line. */
  readonly tokens: number;
  /** The share of them that are not in the vocabulary. They are all scored as one token. */
  readonly unknown: number;
}

/** What a model's maker says of it. */
export interface About {
  readonly description?: string;
  /** The language of the text that it is for, as a BCP 47 tag such as `en` or `pt-BR`. */
  readonly language?: string;
  /** A text to try it on. */
  readonly sample?: string;
  /** An SPDX expression, such as `CC-BY-SA-4.0`. */
  readonly licence?: string;
  /** The attribution that its licence, or that of its data, asks for. */
  readonly credit?: string;
}

/** What every model says of itself. */
export interface ModelFacts {
  /** The name of the engine that runs it. */
  readonly engine: string;
  /** What the file scored on dev data when it was trained, as fractions of 1. */
  readonly scores: Readonly<Record<string, number>>;
  /** Absent from a transformer. */
  readonly about?: About;
}

interface ModelInfo<Options, Result> extends ModelFacts {
  /** Empty but for a tagger or a classifier. */
  readonly labels: readonly string[];
  /** Set if its classes have a threshold for `abstain`. Transformers and files of format 1 have none. */
  readonly canAbstain?: boolean;
  predict(input: Input, options?: Options): Promise<Result>;
  /** Faster than a call for each input, and gives the same answers. */
  predictMany(inputs: readonly Input[], options?: Options): Promise<Result[]>;
}

/** Its `labels` are those of its entities. */
export interface Tagger extends ModelInfo<PredictOptions, Tagging> {
  readonly task: "ner";
  /** Present if it has both heads, and so also gives each text a class, such as a request's intent. */
  readonly classes?: readonly string[];
  /** Set if it finds entities inside entities. */
  readonly nested?: boolean;
}

export interface Classifier extends ModelInfo<PredictOptions, Classification> {
  readonly task: "classify";
}

export interface TextGenerator {
  generate(prompt: string, options?: GenerateOptions): Promise<Generation>;
  /** One continuation, as it is written. Leaving the loop stops the work. */
  stream(prompt: string, options?: GenerateOptions): AsyncGenerator<string>;
  /** As `stream`, with each token's details, and for each of the samples in turn. */
  pieces(prompt: string, options?: GenerateOptions): AsyncGenerator<Piece>;
}

interface WordGuesser {
  /** The likeliest tokens for the one `[MASK]` in a text, from the text on both sides. */
  fillMask(text: string, options?: GenerateOptions): Promise<(Fill & { readonly id: number })[]>;
  /** Forwards, over the lines read as one text. A mask filler's is pseudo-perplexity: it masks each token in turn. */
  perplexity(lines: readonly string[]): Promise<Perplexity>;
}

/** `predict` fills the `[MASK]` in a text that has one, and continues any other. */
export interface LanguageModel
  extends ModelInfo<PredictOptions & GenerateOptions, Generation | { readonly fills: Fill[] }>,
    TextGenerator,
    WordGuesser {
  readonly task: "lm";
}

export interface MaskFiller
  extends ModelInfo<PredictOptions & GenerateOptions, { readonly fills: Fill[] }>,
    WordGuesser {
  readonly task: "fill-mask";
}

/** Its prompt is the text to summarise. Unless it is given a temperature, it always writes the same. */
export interface Summarizer extends ModelInfo<PredictOptions & GenerateOptions, Generation>, TextGenerator {
  readonly task: "summarize";
}

/** Finds the answer to a question in a text. */
export interface Reader extends ModelInfo<ReadOptions, Answer & { readonly answers?: Answer[] }> {
  readonly task: "qa";
}

/** What a model file can hold. */
export type FileModel = Tagger | Classifier | LanguageModel;

/** What a model can be trained for. */
export const TASKS = ["ner", "classify", "lm"] as const satisfies readonly FileModel["task"][];
export type Task = (typeof TASKS)[number];

/** The last three are always transformers, so they run only in Node. */
export type Model = FileModel | MaskFiller | Summarizer | Reader;

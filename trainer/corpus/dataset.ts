import { sum } from "d3-array";
import type { Task } from "../../shared/model.ts";
import type { ScoredSpan } from "../../shared/text/schemes.ts";
import type { Example } from "../data/example.ts";
import { SMALL_DATA } from "../settings/defaults.ts";

/** A teacher's vectors for the tokens of a text, or its one vector for all of it. */
export interface TeacherVectors {
  readonly unit: "token" | "sentence";
  /** Where in the text each vector's range starts. */
  readonly starts: readonly number[];
  /** [vectors, stride]. A vector is as many of its row's first values as there are `scales`, times those. */
  readonly values: Int8Array;
  readonly stride: number;
  readonly scales: Float32Array;
}

/** An example to train on. One that a teacher labelled has soft labels too. */
export interface TrainingExample extends Example {
  /** A tagger's likely spans, in order of their starts. */
  readonly candidates?: readonly ScoredSpan[];
  /** A classifier's probability of each label that it knows. */
  readonly probabilities?: ReadonlyMap<string, number>;
  /** Whether the labels that the teacher does not know are ruled out. */
  readonly conclusive?: boolean;
  /** What a base learns to give for it. */
  readonly vectors?: TeacherVectors;
  /** The text that this sentence was cut from. All its sentences count as one text when rare words are left out. */
  readonly excerptOf?: string;
  /** Set if it was put together from other texts, so that it is no evidence that a word is common. */
  readonly synthetic?: boolean;
}

interface Labels {
  readonly entities: readonly string[];
  readonly classes: readonly string[];
  readonly multiLabel: boolean;
}

/** All that a run learns from and is measured on. */
export interface Dataset {
  readonly task: Task;
  readonly train: readonly TrainingExample[];
  /** Empty if the data is too small to spare any. The model is then scored by cross-validation. */
  readonly dev: readonly Example[];
  /** For a fold of cross-validation: the labels of all the data, of which its training part may lack some. */
  readonly labels?: Labels;
  /** The labels that the teacher knows. Its texts say nothing for or against the others. */
  readonly teacher?: Labels;
}

/** In characters. */
export const lengthOf = (examples: readonly Example[]): number => sum(examples, ({ text }) => text.length);

export const isSmall = (examples: readonly Example[]): boolean => lengthOf(examples) <= SMALL_DATA;

import type { HeadSpec } from "../../network/layers.ts";
import { dense, type Parameter } from "../../network/parameter.ts";
import type { Below } from "../kind.ts";
import { TagSet } from "./tag-set.ts";

/** The labels that the training texts of one class have. */
export interface ClassUsage {
  readonly name: string;
  readonly labels: readonly string[];
  /** The probability that a further text of the class has some other label. */
  readonly novelty: number;
}

/** Gives each token a BIOES tag. Where entities nest, it tags the outermost. */
export interface TagsHead {
  readonly kind: "tags";
  readonly name: string;
  readonly labels: readonly string[];
  /** Whether the transitions from tag to tag have learned scores. */
  readonly crf: boolean;
  /** How strongly the mentions of one name pull each other towards one label: see `consistency.ts`. */
  readonly consistency?: number;
  /** While it is trained from a base: the width of a projection below the emissions. A file has the product of the two. */
  readonly projection?: number;
  /** Set if no span may begin or end at the hyphen or the apostrophe inside a word. */
  readonly wholeCompounds?: boolean;
  /** If the model also gives each text one class: see `class-guide.ts`. */
  readonly byClass?: readonly ClassUsage[];
}

export const transitionsName = ({ name }: Pick<TagsHead, "name">): string => `${name}.transitions`;

export const projectionName = ({ name }: Pick<TagsHead, "name">): string => `${name}.projection`;

export function describeTags(head: Omit<TagsHead, "kind">, { width }: Below): Omit<HeadSpec, "name"> {
  const tags = new TagSet(head.labels);
  const names = (): string[] => tags.names();
  const transitions: Parameter = {
    name: transitionsName(head),
    shape: [tags.size + 1, tags.size + 1],
    initRange: 0,
    axes: [names, names],
  };
  const { projection } = head;
  const emissions = dense(head.name, projection ?? width, tags.size, [undefined, names]);
  const layers = projection ? [dense(projectionName(head), width, projection), emissions] : [emissions];
  return {
    layers: layers.map((layer) => ({ op: "dense", ...layer })),
    extras: head.crf ? [transitions] : [],
  };
}

import type { HeadSpec } from "../../network/layers.ts";
import type { Parameter } from "../../network/parameter.ts";
import type { Below } from "../kind.ts";
import { describeTags, type TagsHead } from "./head.ts";
import { TagSet } from "./tag-set.ts";

/**
 * Tags the tokens inside each entity of the layer above, as a sequence of their own. The first such head of a model lies
 * below its `tags` head, and each further one below the one before.
 */
export interface InnerTagsHead extends Pick<TagsHead, "name" | "labels" | "crf" | "projection"> {
  readonly kind: "inner-tags";
  /** The labels of the entities that it looks inside. */
  readonly parents: readonly string[];
}

/** The table of what each parent's label adds to the emissions. */
export const parentBiasName = ({ name }: Pick<InnerTagsHead, "name">): string => `${name}.parents`;

export function describeInnerTags(head: InnerTagsHead, below: Below): Omit<HeadSpec, "name"> {
  const { layers, extras } = describeTags(head, below);
  const tags = new TagSet(head.labels);
  const parentBias: Parameter = {
    name: parentBiasName(head),
    shape: [head.parents.length, tags.size],
    initRange: 0,
    // One row must do what the many inputs of a dense layer do together.
    rateFactor: 8,
    axes: [() => head.parents, () => tags.names()],
  };
  return { layers, extras: [...extras, parentBias] };
}

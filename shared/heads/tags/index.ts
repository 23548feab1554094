import { SpanletError } from "../../errors.ts";
import type { HeadKind } from "../kind.ts";
import { describeTags, type TagsHead } from "./head.ts";
import { describeInnerTags, type InnerTagsHead } from "./inner-head.ts";
import { createTagger } from "./tagger.ts";

export const tags: HeadKind<TagsHead> = { task: "ner", describe: describeTags, serve: createTagger };

export const innerTags: HeadKind<InnerTagsHead> = {
  describe: describeInnerTags,
  serve() {
    throw new SpanletError("The model has inner tags but no outer ones. Copy or train it again.");
  },
};

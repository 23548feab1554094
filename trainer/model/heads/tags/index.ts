import type { TagsHead } from "../../../../shared/heads/tags/head.ts";
import type { InnerTagsHead } from "../../../../shared/heads/tags/inner-head.ts";
import type { HeadTrainer } from "../kind.ts";
import { innerLoss, innerObjective } from "./inner.ts";
import { loss } from "./loss.ts";
import { objective } from "./objective.ts";

export const tags: HeadTrainer<TagsHead> = { sequences: "windows", objective, loss };

export const innerTags: HeadTrainer<InnerTagsHead> = {
  sequences: "windows",
  objective: innerObjective,
  loss: innerLoss,
};

import type { Head } from "../../../shared/heads/index.ts";
import { classes } from "./classes/index.ts";
import { features } from "./features/index.ts";
import type { HeadTrainer } from "./kind.ts";
import { language } from "./language/index.ts";
import { innerTags, tags } from "./tags/index.ts";

/** The type makes the compiler ask for one of each kind that `shared/heads` lists. */
const TRAINERS: { [Kind in Head["kind"]]: HeadTrainer<Extract<Head, { kind: Kind }>> } = {
  tags,
  "inner-tags": innerTags,
  classes,
  language,
  features,
};

export const trainerOf = (kind: Head["kind"]): HeadTrainer<Head> => TRAINERS[kind];

import { classes } from "./classes/index.ts";
import { features } from "./features/index.ts";
import type { HeadKind } from "./kind.ts";
import { language } from "./language/index.ts";
import { innerTags, tags } from "./tags/index.ts";

/** Every kind of head, under the name that a manifest gives it. */
export const HEAD_KINDS = { tags, "inner-tags": innerTags, classes, language, features };

export type Head = Parameters<(typeof HEAD_KINDS)[keyof typeof HEAD_KINDS]["describe"]>[0];

export const kindOfHead = (head: Head): HeadKind<Head> => HEAD_KINDS[head.kind];

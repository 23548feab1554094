import * as z from "zod";
import { TEACHING } from "../settings/defaults.ts";
import { settingsSchema } from "../settings/schema.ts";

const path = (title: string, description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().meta({ title, description });

const paths = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string().min(1)).optional().meta({ title: "data", description });

const width = z.int().min(4).max(256).multipleOf(4).optional();

/** These make a base, so all need `teacher`. */
export const teachingSchema = z.object({
  teacher: path(
    "model",
    "hf:REPO or a folder: an encoder whose token states a base learns (default: make a language model)",
  ),
  sentenceTeacher: path("model", "an encoder whose sentence vectors it learns (default: --teacher)"),
  sentenceData: paths("the raw text for the sentence teacher (default: the same as the other's)"),
  gold: paths("a labelled set to learn from too; each gets a head of its own"),
  goldShare: z
    .number()
    .min(0)
    .max(0.9)
    .optional()
    .describe(`the share of the steps that the labelled sets get (default: ${TEACHING.goldShare})`),
  tokenWidth: width.describe(`the dimensions of a token's state that are taught (default: ${TEACHING.tokenWidth})`),
  sentenceWidth: width.describe(`the width of the sentence vectors (default: ${TEACHING.sentenceWidth})`),
  cache: path("folder", "where the text and the teachers' answers are kept (default: the run's folder)"),
});

/** All of training's settings, with `data` and `dev` standing for raw text. */
export const pretrainSchema = z.object({ ...teachingSchema.shape, ...settingsSchema.shape });

export type PretrainSettings = z.output<typeof pretrainSchema>;

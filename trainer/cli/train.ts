import type { Command } from "commander";
import { settingsSchema } from "../settings.ts";
import { defineTraining, type Training } from "./training.ts";

export const TRAINING: Training<typeof settingsSchema> = {
  data: "files, folders or globs",
  schema: settingsSchema,
  run: async (settings, options) => (await import("../train.ts")).train(settings, options),
};

export const define = (command: Command): void => defineTraining(command, TRAINING);

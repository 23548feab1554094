import type { Command } from "commander";
import { distillSchema } from "../distill/settings.ts";
import { defineTraining } from "./training.ts";

export function define(command: Command): void {
  defineTraining(command, {
    data: "raw text for the teacher to label: files, folders or globs",
    schema: distillSchema,
    run: async (settings, options) => (await import("../distill/distill.ts")).distill(settings, options),
  });
}

import type { Command } from "commander";
import { Option } from "commander";
// It must be loaded before the kernels and onnxruntime are.
import "../deploy/wasm-meter.ts";

export function define(command: Command): void {
  const option = (flag: string, help: string, variable: string): Option => new Option(flag, help).env(variable);
  command
    .addOption(option("--from <folder>", "the folder of the models", "SPANLET_MODELS_DIR").default("models"))
    .addOption(option("--models <a,b>", "take only these models", "SPANLET_MODELS"))
    .addOption(option("--out <folder>", "where to write models.js", "SPANLET_BUILD_DIR").default(".spanlet"))
    .action(async ({ from, models: names = "", out }: { from: string; models?: string; out: string }) => {
      const { checkModels } = await import("../deploy/check-models.ts");
      const { describeFit, fitOf } = await import("../deploy/fit.ts");
      const { writeDeployment } = await import("../deploy/write-deployment.ts");
      const models = await checkModels(from, names.match(/[^\s,]+/g) ?? []);
      // A laptop has no Worker's limits, so `wrangler dev` serves whatever is there.
      const fit = process.env.WRANGLER_COMMAND === "dev" ? undefined : fitOf(models);
      await writeDeployment(models, out, fit?.defaults);
      for (const { summary } of models) console.log(`${summary.name}: ${summary.task}, on ${summary.engine}`);
      if (fit) console.log(describeFit(fit));
    });
}

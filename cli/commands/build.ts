import { type Command, Option } from "commander";
import { checkModels } from "../deploy/check-models.ts";
import { describeFit, fitOf } from "../deploy/fit.ts";
import { writeDeployment } from "../deploy/write-deployment.ts";

export function define(command: Command): void {
  const option = (flag: string, help: string, variable: string): Option => new Option(flag, help).env(variable);
  command
    .addOption(option("--from <folder>", "the folder of the models", "SPANLET_MODELS_DIR").default("models"))
    .addOption(option("--models <a,b>", "take only these models", "SPANLET_MODELS"))
    .addOption(option("--out <folder>", "where to write models.js", "SPANLET_BUILD_DIR").default(".spanlet"))
    .action(async ({ from, models: names = "", out }: { from: string; models?: string; out: string }) => {
      const checked = await checkModels(from, names.match(/[^\s,]+/g) ?? []);
      // A laptop has no Worker's limits, so `wrangler dev` serves whatever is there.
      const fit = process.env.WRANGLER_COMMAND === "dev" ? undefined : await fitOf(checked);
      const models = fit?.models ?? checked;
      await writeDeployment(models, out, fit);
      for (const { summary } of models) console.log(`${summary.name}: ${summary.task}, on ${summary.engine}`);
      if (fit) console.log(describeFit(fit));
    });
}

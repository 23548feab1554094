import { SpanletError } from "../shared/errors.ts";
import type { Model } from "../shared/model.ts";
import type { ServedModel } from "./catalog.ts";
import { noSuchModel } from "./http/errors.ts";

/** A deployment's `open`, which gives the model of a name. */
export const openerOf =
  (models: readonly ServedModel[]) =>
  async (name: string): Promise<Model> => {
    const served = models.find(({ summary }) => summary.name === name);
    if (served) return served.open();
    throw new SpanletError(
      noSuchModel(
        String(name),
        models.map(({ summary }) => summary.name),
      ),
    );
  };

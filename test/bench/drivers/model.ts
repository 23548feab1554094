// One model through the library, with the rules beside it if there are any.

import { type Classifier, selectEntities, type Tagger } from "../../../shared/index.ts";
import { openModel } from "../../../trainer/loading/open-model.ts";
import { serve } from "./serve.ts";

const model = await openModel(process.argv[2]);

await serve({
  async each(texts: string[], options: object = {}) {
    for (const text of texts) await model.predict(text, { seed: 1, ...options });
  },
  async batched(texts: string[]) {
    await model.predictMany(texts);
  },
  async redact(texts: string[], options: object = {}) {
    for (const text of texts) await selectEntities(model as Tagger, [text], { redact: true, ...options });
  },
  classify: async (texts: string[]) => (await (model as Classifier).predictMany(texts)).map(({ label }) => label),
});

import { Hono } from "hono/tiny";
import * as z from "zod/mini";
import { modelNamed, type ServedModel } from "../catalog.ts";
import type { AppEnv } from "../context.ts";
import { refusal } from "../errors.ts";
import { limitTexts } from "../guards/limits.ts";
import { jsonBody } from "../json-body.ts";

const request = z.lazy(() =>
  z.partial(
    z.strictObject({
      text: z.string(),
      texts: z.array(z.string()),
      tokens: z.array(z.string()),
      offsets: z.enum(["utf16", "codepoint", "utf8"]),
    }),
  ),
);

export function v1Routes(models: readonly ServedModel[]) {
  return new Hono<AppEnv>()
    .get("/", (c) => c.json({ models: models.map(({ summary }) => summary) }))
    .post("/:name", modelNamed(models), jsonBody(request), async (c) => {
      const { text, texts, tokens, offsets = "utf16" } = c.req.valid("json");
      const inputs = texts ?? (tokens ? [{ tokens }] : text === undefined ? undefined : [text]);
      if (!inputs) throw refusal(422, 'Send one of "text", "texts" and "tokens".');
      limitTexts(c, inputs.length);
      const { summary, open } = c.get("served");
      const results = await (await open()).predictMany(inputs, { offsets });
      const head = { model: summary.name, ...(summary.task === "ner" && { offsets }) };
      return c.json(texts ? { ...head, results } : { ...head, ...results[0] });
    });
}

import { Hono } from "hono";

/** The least that any tagger's route must do: parse the body, and answer with an entity. */
export default new Hono().post("/v1/models/:name", async (c) => {
  const { text } = await c.req.json<{ text: string }>();
  const entities = [{ text: text.slice(0, 5), label: "PER", start: 0, end: 5, score: 0.9876 }];
  return c.json({ model: c.req.param("name"), offsets: "codepoint", entities });
});

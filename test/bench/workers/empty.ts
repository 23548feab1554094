import { Hono } from "hono";

export default new Hono().post("/v1/models/:name", (c) => c.json({}));

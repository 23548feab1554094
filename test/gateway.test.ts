import { afterEach, expect, test, vi } from "vitest";
import { createApp } from "../edge/app.ts";
import gateway from "../examples/gateway/worker.ts";
import { withRules } from "../shared/rules/index.ts";

const nothing = { task: "ner", labels: [], predictMany: async (texts) => texts.map(() => ({ entities: [] })) };
const tagger = await withRules(nothing, '{"label": "PER", "phrases": ["Zoë \\"Z\\" Lind"]}');
const app = createApp({ models: [{ summary: { name: "pii-en", task: "ner", hash: "0" }, open: async () => tagger }] });

async function predict(name, body) {
  const init = { method: "POST", body: JSON.stringify(body) };
  return (await app.request(`/v1/models/${name}`, init, { PUBLIC: "true", LOG: "errors" })).json();
}

/** Sends a chat through the gateway to an LLM that answers with `reply`, three bytes at a time. */
async function ask(chat, reply) {
  const bytes = new TextEncoder().encode(reply);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 3) }, (_, i) => bytes.slice(3 * i, 3 * i + 3));
  const llm = vi.fn(async () => new Response(ReadableStream.from(chunks)));
  vi.stubGlobal("fetch", llm);
  const request = new Request("http://localhost/", { method: "POST", body: JSON.stringify(chat) });
  return { llm, response: await gateway.fetch(request, { NLP: { predict }, LLM_URL: "http://localhost/llm" }) };
}

afterEach(() => vi.unstubAllGlobals());

const messages = [{ role: "user", content: 'Greet Zoë "Z" Lind' }];

test("the LLM sees placeholders, and the caller sees values", async () => {
  const { llm, response } = await ask(
    { messages },
    JSON.stringify({ choices: [{ message: { content: "Hi [PER_1]" } }] }),
  );
  expect(JSON.parse(llm.mock.calls[0][1].body).messages.at(-1).content).toBe("Greet [PER_1]");
  expect((await response.json()).choices[0].message.content).toBe('Hi Zoë "Z" Lind');
});

test("a placeholder that is cut across events is restored", async () => {
  const choices = [
    ...["Hi [", "PER", "_1] ["].map((content) => ({ delta: { content } })),
    { delta: {}, finish_reason: "stop" },
  ];
  const events = `${choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("")}data: [DONE]\n\n`;
  const text = await (await ask({ messages, stream: true }, events)).response.text();
  const contents = Array.from(
    text.matchAll(/data: (\{.*)\n\n/g),
    ([, data]) => JSON.parse(data).choices[0].delta.content,
  );
  expect(contents).toEqual(["Hi ", "", 'Zoë "Z" Lind ', "["]);
  expect(text).toMatch(/data: \[DONE\]\n\n$/);
});

test.each([
  [{ messages, tools: [] }],
  [{ messages: [{ ...messages[0], name: "Zoë" }] }],
  [{ messages: [{ role: "user", content: [] }] }],
  [null],
])("%j is refused, and nothing goes out", async (chat) => {
  const { llm, response } = await ask(chat, "");
  expect([response.status, llm.mock.calls.length]).toEqual([400, 0]);
});

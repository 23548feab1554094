import { describe, expect, test } from "vitest";
import { post } from "../../../test/worker/app.ts";

const infer = async (name, inputs, parameters) =>
  (await post(`/hf/${name}`, { inputs, parameters, options: { wait_for_model: true } })).body;
const fields = (elements, ...names) => elements.map((element) => names.map((name) => element[name]));

describe("token classification", () => {
  const text = "Anna Berg lives in Oslo . 🎉 Omar left .";

  test.each([undefined, null, "simple", "first", "average", "max"])(
    "%s gives entities, in code points",
    async (aggregation_strategy) => {
      const elements = await infer("tagger", text, { aggregation_strategy, stride: 8 });
      expect(elements[0]).toEqual({
        entity_group: "PER",
        score: expect.any(Number),
        word: "Anna Berg",
        start: 0,
        end: 9,
      });
      expect(elements.at(-1).end).toBe(32);
    },
  );

  test('"none" gives each token of an entity', async () => {
    const elements = await infer("tagger", "Anna Berg lives in Oslo .", { aggregation_strategy: "none" });
    expect(fields(elements, "entity", "index", "word", "start")).toEqual([
      ["B-PER", 0, "Anna", 0],
      ["I-PER", 1, "Berg", 5],
      ["B-LOC", 4, "Oslo", 19],
    ]);
  });

  test("ignore_labels takes the place of the default, which hides O", async () => {
    const grouped = await infer("tagger", "Anna Berg lives in Oslo .", { ignore_labels: ["LOC"] });
    const single = await infer("tagger", "Anna Berg lives in Oslo .", {
      ignore_labels: [],
      aggregation_strategy: "none",
    });
    expect(fields(grouped, "entity_group", "word")).toEqual([
      ["PER", "Anna Berg"],
      ["O", "lives in"],
      ["O", "."],
    ]);
    expect(single.map(({ entity }) => entity)).toEqual(["B-PER", "I-PER", "O", "O", "B-LOC", "O"]);
    expect(grouped[1].score).toBeCloseTo((single[2].score + single[3].score) / 2, 3);
    expect(single[2].score).toBeGreaterThan(0.5);
  });

  test("a list gives one result each", async () => {
    expect(await infer("tagger", [text, ""])).toEqual([await infer("tagger", text), []]);
  });
});

describe("text classification", () => {
  test("labels are nested, for one text and for several", async () => {
    expect(await infer("classifier", "good", { top_k: 1 })).toEqual([
      [{ label: "positive", score: expect.any(Number) }],
    ]);
    expect((await infer("classifier", ["good", "bad", ""])).map((labels) => [labels.length, labels[0]?.label])).toEqual(
      [
        [3, "positive"],
        [3, "negative"],
        [0, undefined],
      ],
    );
  });

  test("function_to_apply works on the logits", async () => {
    const scores = async (function_to_apply) =>
      (await infer("classifier", "the room", { function_to_apply }))[0].map(({ score }) => score);
    const close = (values) => values.map((value) => expect.closeTo(value, 3));
    const logits = await scores("none");
    const sum = logits.reduce((total, logit) => total + Math.exp(logit), 0);
    expect(await scores("sigmoid")).toEqual(close(logits.map((logit) => 1 / (1 + Math.exp(-logit)))));
    expect(await scores("softmax")).toEqual(close(logits.map((logit) => Math.exp(logit) / sum)));
    expect(await scores(undefined)).toEqual(close(await scores("softmax")));
  });
});

test("fill-mask takes top_k and targets, and keeps $& in a text as it is", async () => {
  const fills = await infer("writer", "$& Anna lives [MASK] Oslo.", { top_k: 2 });
  expect(fills).toHaveLength(2);
  expect(fills[0]).toEqual({
    sequence: "$& Anna lives in Oslo.",
    score: expect.any(Number),
    token: expect.any(Number),
    token_str: "in",
  });
  const targeted = await infer("writer", ["Anna lives [MASK] Oslo."], { targets: ["met", "in"] });
  expect(fields(targeted[0], "token_str")).toEqual([["in"], ["met"]]);
});

describe("text generation", async () => {
  const native = async (options) =>
    (await post("/v1/models/writer", { text: "Anna", max_tokens: 12, ...options })).body;
  const { text, samples } = await native({ seed: 3, samples: 2 });
  const parameters = { max_new_tokens: 12, seed: 3 };

  test("takes its parameters", async () => {
    expect(await infer("writer", "Anna", parameters)).toEqual([{ generated_text: text }]);
    expect(await infer("writer", ["Anna"], { ...parameters, return_full_text: true })).toEqual([
      { generated_text: `Anna${text}` },
    ]);
    const [greedy] = await infer("writer", "Anna", { max_new_tokens: 12, do_sample: false, temperature: 50 });
    expect(greedy.generated_text).toBe((await native({ temperature: 0 })).text);
    const [{ details }] = await infer("writer", "Anna", { ...parameters, stop: ["."], details: true });
    expect(details).toMatchObject({ finish_reason: "stop_sequence", generated_tokens: details.tokens.length });
  });

  test("streams tokens", async () => {
    const events = (await post("/hf/writer", { inputs: "Anna", parameters, stream: true })).events.map((event) =>
      JSON.parse(event),
    );
    expect(events.map(({ token }) => token.text).join("")).toBe(text);
    expect(events[0].token).toEqual({
      id: expect.any(Number),
      text: expect.any(String),
      logprob: expect.any(Number),
      special: false,
    });
    expect(events.map(({ generated_text }) => generated_text)).toEqual([...new Array(11).fill(null), text]);
  });

  test("completes in OpenAI's shape", async () => {
    const request = { model: "any", prompt: "Anna", max_tokens: 12, seed: 3 };
    const { choices } = (await post("/hf/writer/v1/completions", { ...request, n: 2 })).body;
    expect(fields(choices, "index", "text", "finish_reason")).toEqual([
      [0, samples[0], "length"],
      [1, samples[1], "length"],
    ]);
    const { events } = await post("/hf/writer/v1/completions", { ...request, stream: true, echo: true });
    expect(events.pop()).toBe("[DONE]");
    expect(events.map((event) => JSON.parse(event).choices[0].text).join("")).toBe(`Anna${text}`);
  });
});

test.each([
  ["tagger", {}, /"inputs" is missing, but must be a string, or a list/],
  [
    "tagger",
    { inputs: "a", parameters: { aggregation_strategy: "best" } },
    /"parameters.aggregation_strategy" is "best"/,
  ],
  ["tagger/v1/completions", { prompt: "a" }, /does not write text/],
  ["writer", { inputs: "a", parameters: { targets: "in" } }, /no \[MASK\]/],
  ["writer", { inputs: ["a", "b"], stream: true }, /one text/],
])("/hf/%s with %j is an error that is a string", async (path, request, message) => {
  expect(await post(`/hf/${path}`, request)).toMatchObject({
    status: 422,
    body: { error: expect.stringMatching(message) },
  });
});

describe("for OpenAI's clients", () => {
  const path = "/hf/writer/v1/completions";
  const request = { prompt: ["Anna lives", "Tom"], max_tokens: 4, n: 2 };
  const usage = { prompt_tokens: 3, completion_tokens: 16, total_tokens: 19 };

  test("a reply counts its tokens, and so does a stream that is asked to", async () => {
    expect((await post(path, request)).body.usage).toEqual(usage);
    const { events } = await post(path, { ...request, stream: true, stream_options: { include_usage: true } });
    expect([JSON.parse(events.at(-2)), events.at(-1)]).toMatchObject([{ choices: [], usage }, "[DONE]"]);
  });

  test("an error is an object, though a string for other clients", async () => {
    const errorFor = async (agent) => (await post(path, {}, undefined, { "User-Agent": agent })).body.error;
    const message = await errorFor("@huggingface/inference/4.13.30");
    expect(message).toMatch(/"prompt" is missing/);
    expect(await errorFor("AsyncOpenAI/Python 2.1.0")).toMatchObject({ message, type: "invalid_request_error" });
  });
});

// Visits to the playground on a phone: each kind of answer, and all that can go wrong on the way.

import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { summaryOf } from "../../cli/serve/catalog.ts";
import { createApp } from "../../edge/index.ts";
import { stop } from "../fixtures/loopback.ts";
import { CUES, NAMES, scripted } from "../fixtures/scripted-models.ts";
import { chromiumPath, launchChromium, legibilityFaults } from "./chromium.ts";

const KEY = "the-key";

/** Writes its seed, and then counts. */
const writer = {
  task: "lm",
  engine: "simd",
  labels: [],
  scores: {},
  predictMany: async (texts) => texts.map(() => ({ fills: [{ text: "filled", score: 1 }] })),
  async *pieces(_prompt, { seed, maxTokens }) {
    for (let n = 1; n <= maxTokens; n++)
      yield { sample: 0, text: ` ${n > 1 ? n : seed}`, finish: n < maxTokens ? undefined : "length" };
  },
};

const MODELS = {
  names: scripted({ names: NAMES, about: { sample: "Anna lives in Oslo." } }),
  russian: scripted({
    names: { Анна: ["PER", 1] },
    about: { description: "Finds <b>people</b>.", language: "ru", sample: "Анна дома." },
  }),
  both: scripted({ names: { ...NAMES, "Bank of Oslo": ["ORG", 0.9] }, cues: CUES, nested: true }),
  writer,
};

describe.skipIf(!chromiumPath)("a visit to the playground", () => {
  let [browser, server, url, page, fault, errors] = [];

  beforeAll(async () => {
    const served = async ([name, model]) => ({ summary: await summaryOf(name, model, []), open: async () => model });
    const app = createApp({ models: await Promise.all(Object.entries(MODELS).map(served)) });
    const answer = getRequestListener((request) => app.fetch(request, { API_KEYS: KEY, LOG: "errors" }));
    server = createServer((request, reply) =>
      fault && request.url.startsWith("/v1") ? fault(reply) : answer(request, reply),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    url = `http://127.0.0.1:${server.address().port}/`;
    browser = await launchChromium();
  });
  afterAll(() => Promise.all([browser?.close(), stop(server)]));

  beforeEach(async () => {
    [fault, errors] = [undefined, []];
    page = await browser.newPage({ viewport: { width: 360, height: 640 } });
    page.on("pageerror", (error) => errors.push(error.message));
  });
  afterEach(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });

  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const textOf = (selector) => page.locator(selector).textContent();
  const click = (name) => page.getByRole("button", { name }).click();
  const disconnect = (reply) => reply.destroy();

  async function enterKey(key) {
    await page.getByLabel("API key").fill(key);
    await click("Use key");
  }

  async function open(model) {
    await page.goto(url);
    await enterKey(KEY);
    await shows("#result mark", "Oslo");
    if (model) await page.selectOption("#model", model);
  }

  /** Sends one token, and gives the reply for the test to end as it likes. */
  const streamOneToken = () =>
    new Promise((resolve) => {
      fault = (reply) =>
        resolve(
          reply.writeHead(200, { "Content-Type": "text/event-stream" }).write('data: {"text":" so far"}\n\n') && reply,
        );
    });

  test("a key that cannot be used gets plain advice, and another try", async () => {
    await page.goto(url);
    for (const [key, advice] of [
      ["the-kеy", "holds е (U+0435)"],
      [`“${KEY}”`, "curly quotes"],
      ["the\u200b-key", "unseen character (U+200B)"],
      ["wrong", "Paste one of the keys"],
    ]) {
      await enterKey(key);
      await shows("[role=alert]", advice);
    }
    expect(await textOf("[role=alert]")).not.toMatch(/Bearer|header/);
    fault = disconnect;
    await enterKey(KEY);
    await shows("[role=alert]", "could not be reached");
    expect(await legibilityFaults(page)).toEqual([]);
    fault = undefined;
    await enterKey(KEY);
    await shows("#key-note", "export SPANLET_KEY=");
    expect([await page.isVisible("#problem"), await page.isVisible("#unlock")]).toEqual([false, false]);
  });

  test("a first load that fails can be tried again", async () => {
    fault = disconnect;
    await page.goto(url);
    await shows("[role=alert]", "could not be reached");
    fault = undefined;
    await click("Try again");
    await shows("#key:focus");
    expect(await page.isVisible("#problem")).toBe(false);
  });

  test("each model brings its description, language and sample, but leaves the user's text alone", async () => {
    await open("russian");
    await shows("#result mark", "Анна");
    expect(await textOf("#about")).toMatch(/^Finds <b>people<\/b>\. Language: Russian\..*PER person/);
    await page.selectOption("#model", "both");
    expect(await page.inputValue("#text")).toBe("");
    await page.fill("#text", "mine");
    await page.selectOption("#model", "russian");
    expect(await page.inputValue("#text")).toBe("mine");
    await click("Use the model's sample");
    expect(await page.inputValue("#text")).toBe("Анна дома.");
  });

  test("shows a class above nested entities, and says when the model abstains", async () => {
    await open("both");
    await page.fill("#text", "call the Bank of Oslo");
    await shows("#result .chosen", "phone");
    expect(await textOf("#result mark:has(mark)")).toBe("Bank of OsloLOC 85%ORG 90%");
    expect(await legibilityFaults(page)).toEqual([]);
    await page.check("#abstain");
    await page.fill("#text", "eggs for Anna");
    await shows("#result .verdict", "the model abstains");
    expect([await page.locator(".chosen").count(), await textOf("#result mark")]).toEqual([0, "AnnaPER 99%"]);
    expect(await textOf("#curl")).toContain('"abstain":true');
  });

  test("hides values behind placeholders, and restores a reply", async () => {
    await open();
    await page.check("#redact");
    await shows("#redacted", "[PER_1] lives in [LOC_1].");
    expect(await page.locator("#mapping > *").allTextContents()).toEqual(["[PER_1]", "Anna", "[LOC_1]", "Oslo"]);
    await page.fill("#reply", "<i>Dear [PER_1]</i> and [PER_2]");
    expect(await textOf("#restored")).toBe("<i>Dear Anna</i> and [PER_2]");
    expect(await legibilityFaults(page)).toEqual([]);
    await page.uncheck("#numbered");
    await shows("#redacted", "[PER] lives in [LOC].");
    expect(await page.isVisible("#restoring")).toBe(false);
  });

  test("writes as many tokens as are asked for, and its command writes the same", async () => {
    await open("writer");
    await page.fill("#length", "3");
    const seeds = [];
    for (const _ of [1, 2]) {
      await click("Generate");
      await shows("#status", "Round trip");
      const body = /-d '(.*)'/.exec(await textOf("#curl"))[1];
      seeds.push(JSON.parse(body).seed);
      expect(await textOf("#result")).toBe(`The city ${seeds.at(-1)} 2 3`);
    }
    expect(seeds[0]).not.toBe(seeds[1]);
  });

  test("Stop ends the request, and keeps the text", async () => {
    await open("writer");
    await shows("#status", "Round trip");
    const started = streamOneToken();
    await click("Generate");
    const closed = once(await started, "close");
    await shows("#result", "so far");
    await click("Stop");
    await closed;
    expect([await textOf("#status"), await textOf("#result")]).toEqual(["Stopped", "The city so far"]);
  });

  test.each(["destroy", "end"])(
    "a stream that is cut by %s keeps its text, with a message in view and a retry",
    async (how) => {
      await open("writer");
      await shows("#status", "Round trip");
      const started = streamOneToken();
      await click("Generate");
      await shows("#result", "so far");
      await page.locator("#curl").scrollIntoViewIfNeeded();
      (await started)[how]();
      await shows("[role=alert]", "connection was lost");
      expect((await page.locator("#problem").boundingBox()).y).toBeGreaterThanOrEqual(0);
      expect(await textOf("#result")).toBe("The city so far");
      fault = undefined;
      await click("Try again");
      await shows("#result", "49 50");
    },
  );

  test("an old answer never passes for that of the new text", async () => {
    await open();
    fault = () => {};
    await page.fill("#text", "Rose");
    await shows(".stale.busy #status", "Out of date. Waiting");
    fault = (reply) => reply.writeHead(502).end("<h1>Bad gateway</h1>");
    await page.fill("#text", "Rose left");
    await shows("[role=alert]", "status 502");
    expect(await textOf("#result")).toBe("");
    fault = undefined;
    await page.selectOption("#model", "writer");
    await page.fill("#text", "a [MASK]");
    await shows("#result", "filled");
    await page.fill("#text", "a");
    expect([await textOf("#result"), await page.isVisible("#problem")]).toEqual([
      expect.stringMatching(/^Press/),
      false,
    ]);
  });

  test("the box grows with a long text, which stays with its model after going back", async () => {
    await open("both");
    const height = async () => (await page.locator("#text").boundingBox()).height;
    const [short, letter] = [await height(), "Dear Anna,\n\nfly here.\n".repeat(3)];
    await page.fill("#text", letter);
    expect(await height()).toBeGreaterThan(2 * short);
    await page.goto(`${url}health`);
    await page.goBack();
    await enterKey(KEY);
    await shows("#result .chosen", "book");
    expect([await page.inputValue("#model"), await page.inputValue("#text")]).toEqual(["both", letter]);
    expect(await page.evaluate(() => JSON.stringify([location.href, sessionStorage, localStorage]))).not.toContain(KEY);
  });
});

import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath, launchChromium } from "./chromium.ts";
import { usualBundle } from "./served.ts";
import { type RunningWorker, startWorker } from "./workerd.ts";

describe.skipIf(!chromiumPath)("the playground in Chromium", () => {
  let worker: RunningWorker;
  let browser: Browser;
  let page: Page;
  const requested = [];
  const faults = [];

  beforeAll(async () => {
    worker = await startWorker(await usualBundle(), { vars: { API_KEYS: "the-key" } });
    browser = await launchChromium();
    page = await browser.newPage({ viewport: { width: 360, height: 740 }, colorScheme: "dark" });
    page.on("request", (request) => requested.push(new URL(request.url()).origin));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
    await page.goto(worker.url);
  });
  afterAll(() => Promise.all([browser?.close(), worker?.stop()]));

  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

  async function type(text) {
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText(text);
  }

  /** Ends in the text box. */
  async function pick(key) {
    await page.locator("#model").press(key);
    await page.locator("#text").focus();
  }

  // These follow one visit, by keyboard alone.

  test("asks for a key, and never shows it", async () => {
    await shows("#key:focus");
    await type("wrong");
    await page.keyboard.press("Enter");
    await shows("[role=alert]", "not one of this worker's");
    await type("the-key");
    await page.keyboard.press("Enter");
    await shows("#text:focus");
    await shows("#curl", "$SPANLET_KEY");
    expect(await page.locator("body").innerText()).not.toContain("the-key");
  });

  test("highlights entities as they are typed, and redacts", async () => {
    await type("Eva Lind lives in Lima .");
    await shows("mark", "Lima");
    expect(await page.locator("mark").allTextContents()).toEqual([
      expect.stringMatching(/^Eva LindPER \d+%$/),
      expect.stringMatching(/^LimaLOC \d+%$/),
    ]);
    await shows("#status", /\d ms/);
    for (const key of ["Tab", "Space", "Shift+Tab"]) await page.keyboard.press(key);
    await shows("#redacted", "[PER_1] lives in [LOC_1] .");
  });

  test("the redacted text has its own Copy button, above it however long it is", async () => {
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await type("Eva Lind lives in Lima . ".repeat(100));
    await shows("#redacted", ". [PER_1] lives");
    const { y, height } = await page.getByRole("button", { name: "Copy redacted text" }).boundingBox();
    expect(y + height).toBeLessThan((await page.locator("#redacted").boundingBox()).y);
    for (const key of ["Tab", "Tab", "Tab", "Enter", "Shift+Tab", "Shift+Tab", "Shift+Tab"])
      await page.keyboard.press(key);
    await shows("#copy-redacted", "Copied");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toBe(await page.locator("#redacted").textContent());
    expect(copied).not.toContain("Eva");
  });

  const MARKUP = `<img src=x onerror="document.title='run'"> Omar left`;

  test("keeps markup as text", async () => {
    await type(MARKUP);
    await shows("#result", "left");
    const shown = await page.locator(".prose").evaluate((prose) => {
      const copy = prose.cloneNode(true);
      for (const label of copy.querySelectorAll("small")) label.remove();
      return copy.textContent;
    });
    expect(shown).toBe(MARKUP);
    await shows("#curl", "<img src=x");
    expect([await page.locator("img").count(), await page.title()]).toEqual([0, "Spanlet playground"]);
  });

  test("shows a classifier's bars", async () => {
    await pick("Home");
    await type("an awful film");
    await shows(".chosen", "negative");
    expect(await page.locator(".bar").count()).toBe(3);
    expect(await page.locator("#redaction").isHidden()).toBe(true);
  });

  test("streams text, and fills a mask", async () => {
    await pick("End");
    await type(`Anna ${MARKUP}`);
    await page.keyboard.press("Control+Enter");
    await shows("#result[aria-busy=false]", `Anna ${MARKUP}`);
    expect(await page.locator("#result p").evaluate(({ childNodes }) => childNodes.length)).toBe(1 + 50);
    expect(await page.locator("img").count()).toBe(0);
    await type("Anna lives [MASK] Oslo.");
    await shows(".chosen", /^in$/);
  });

  test("fits a phone, turns dark, and loads nothing from elsewhere", async () => {
    await type(`${"long".repeat(100)} [MASK]`);
    await shows("#curl", "longlong");
    const [width, background] = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
    expect(width).toBe(360);
    expect(Math.max(...background.match(/\d+/g))).toBeLessThan(50);
    expect([new Set(requested), faults]).toEqual([new Set([worker.url]), []]);
  });
});

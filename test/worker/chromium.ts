import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser, Page } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

const onPath = (): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

/** If `SPANLET_CHROMIUM` is set, browser tests run with that program or fail. Otherwise they need one on the path. */
export const chromiumPath: string | undefined = process.env.SPANLET_CHROMIUM || onPath();

export async function launchChromium(): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic", loopbackOnly] });
}

/** Runs in the page. A canvas turns any colour into sRGB, and lays each background over those behind it. */
function faintTexts(): string[] {
  const canvas = document
    .createElement("canvas")
    .getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  const faint = new Set<string>();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const owner = node.parentElement;
    if (!node.textContent?.trim() || !owner?.checkVisibility()) continue;
    const backgrounds: string[] = [];
    for (let at: Element | null = owner; at; at = at.parentElement)
      backgrounds.unshift(getComputedStyle(at).backgroundColor);
    const { color, fill } = getComputedStyle(owner);
    const [paper, ink] = [backgrounds, [owner instanceof SVGElement ? fill : color]].map((layers) => {
      for (const layer of layers) {
        canvas.fillStyle = layer;
        canvas.fillRect(0, 0, 1, 1);
      }
      const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    });
    const contrast = Math.max(paper / ink, ink / paper);
    if (contrast < 4.5) faint.add(`${contrast.toFixed(2)}: ${node.textContent.slice(0, 40)}`);
  }
  return [...faint];
}

/** What makes a page hard to read: text below WCAG's contrast of 4.5:1, in light or in dark, and being wider than its window. */
export async function legibilityFaults(page: Page): Promise<string[]> {
  const faults: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    faults.push(...(await page.evaluate(faintTexts)).map((fault) => `${colorScheme} ${fault}`));
  }
  const excess = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  return excess > 0 ? [...faults, `${excess}px too wide`] : faults;
}

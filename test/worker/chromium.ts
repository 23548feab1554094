import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";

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

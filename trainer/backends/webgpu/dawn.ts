import { pathToFileURL } from "node:url";
import { firstLine, locate, Unavailable } from "../optional.ts";

export interface Dawn {
  create(options: string[]): GPU;
  readonly globals: object;
}

/** What the `webgpu` package's binaries were built against. */
const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  linux: "It needs glibc 2.34 and GLIBCXX 3.4.30, which Debian 12 and Ubuntu 22.04 have. ",
  darwin: "It needs macOS 26 or newer. ",
};

/** Loads Chromium's WebGPU library, which is the one sure test of whether the system is recent enough for it. */
export const importDawn = async (): Promise<Dawn> =>
  import(pathToFileURL(locate("webgpu", "webgpu")).href).catch((error: unknown) => {
    throw new Unavailable(
      `its library does not load: ${firstLine(error)}`,
      `${NEEDS[process.platform] ?? ""}Update the system, or use another --backend.`,
    );
  });

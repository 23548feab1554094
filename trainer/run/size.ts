import { SpanletError } from "../../shared/errors.ts";
import { isBase } from "../../shared/file/base.ts";
import { withHidden } from "../model/resize.ts";
import { hiddenFor } from "../settings/defaults.ts";
import type { Settings } from "../settings/schema.ts";
import type { Start } from "./base.ts";

/** What a run starts from, at the size that it asks for. Of a classifier's two starts, `fast` takes the one with no encoder. */
export function sized(starts: readonly Start[], settings: Settings): readonly Start[] {
  const { size = "balanced", seed } = settings;
  if (size === "balanced") return starts;
  if (settings.hidden !== undefined) throw new SpanletError("--size and --hidden both set the width. Leave one out.");
  return starts.slice(0, size === "fast" ? 1 : undefined).map((start) => {
    if (start && !isBase(start)) {
      throw new SpanletError(
        `--size cannot go with --from ${start.name}, which keeps its own size. Start from a base.`,
      );
    }
    const encoder = start?.manifest.encoder;
    return start && encoder ? withHidden(start, hiddenFor(size, encoder.hidden), seed) : start;
  });
}

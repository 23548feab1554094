import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { SpanletError } from "../../shared/errors.ts";
import { checkMapping, type Mapping } from "../../shared/redaction/restore.ts";
import { commit, fileError, stage, writing } from "../../trainer/system/files.ts";

const OWNER_ONLY_UMASK = 0o077;

/** It is not noted as an input, since the run writes it again. */
export function readMapping(path: string, mustExist: boolean): Mapping {
  if (!mustExist && !existsSync(path)) return {};
  try {
    // The decoder drops the byte order mark that an editor may have added, and `mktemp` makes an empty file.
    const text = new TextDecoder().decode(readFileSync(path));
    const mapping = text === "" && !mustExist ? {} : JSON.parse(text);
    checkMapping(mapping);
    return mapping;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof SpanletError)) throw fileError(error, "read", path);
    // The parser's own message would quote the hidden values.
    const cause =
      error instanceof SyntaxError ? "it is not valid JSON" : "it holds more than placeholders with their values";
    throw new SpanletError(
      `${path} is not a mapping that \`spanlet redact\` wrote: ${cause}. Mend it, or name another.`,
    );
  }
}

/** A mapping holds all that was hidden, so only its owner may read a new one. */
export function writeMapping(path: string, mapping: Mapping): void {
  const umask = process.umask(OWNER_ONLY_UMASK);
  try {
    // An empty file is as good as new, and may have come from `touch`.
    const old = writing(path, () => statSync(path, { throwIfNoEntry: false }));
    if (old?.isFile() && old.size === 0) writing(path, () => chmodSync(path, 0o666 & ~OWNER_ONLY_UMASK));
    commit([stage(path, `${JSON.stringify(mapping, null, 2)}\n`)]);
  } finally {
    process.umask(umask);
  }
}

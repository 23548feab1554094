import { existsSync, readFileSync } from "node:fs";
import { SpanletError } from "../../shared/errors.ts";
import { checkMapping, type Mapping } from "../../shared/redaction/restore.ts";
import { commit, fileError, stage } from "../../trainer/system/files.ts";

const OWNER_ONLY_UMASK = 0o077;

/** It is not noted as an input, since the run writes it again. */
export function readMapping(path: string, mustExist: boolean): Mapping {
  if (!mustExist && !existsSync(path)) return {};
  try {
    const mapping = JSON.parse(readFileSync(path, "utf8"));
    checkMapping(mapping);
    return mapping;
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof SpanletError)) throw fileError(error, "read", path);
    throw new SpanletError(`${path} is not a mapping that \`spanlet redact\` wrote. Name another file.`);
  }
}

/** A mapping holds all that was hidden, so only its owner may read a new one. */
export function writeMapping(path: string, mapping: Mapping): void {
  const umask = process.umask(OWNER_ONLY_UMASK);
  try {
    commit([stage(path, `${JSON.stringify(mapping, null, 2)}\n`)]);
  } finally {
    process.umask(umask);
  }
}

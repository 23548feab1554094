import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import { spanletHome } from "../backends/optional.ts";
import { writeWhole } from "../system/files.ts";
import { removeAbandoned } from "../system/temporary-files.ts";
import { type Config, parseConfig, readConfig } from "./config.ts";
import { listRepository, type Repository, readFromHub, saveFromHub } from "./download.ts";
import { isBuiltHere, layoutOf, requireSources } from "./layout.ts";
import { loadLibrary } from "./library.ts";
import { HUB, PRECISIONS, partsOf } from "./names.ts";
import { TOKENIZER_FILES } from "./tokenizer.ts";

const REPOSITORY = /^(?<repository>(?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(?<revision>\w[\w./-]*))?$/;

/** The folder, beside those of each precision, for the files that a model was trained into. */
const SOURCES = "safetensors";

function repositoryOf(name: string): Repository & { readonly folder: string } {
  const [source] = partsOf(name);
  const { repository, revision = "main" } = REPOSITORY.exec(source.slice(HUB.length))?.groups ?? {};
  if (!repository) {
    throw new SpanletError(
      `${name} is not a name on the hub. Write hf:OWNER/NAME, then perhaps @REVISION, then perhaps one of ` +
        `${Object.keys(PRECISIONS)
          .map((one) => `:${one}`)
          .join(", ")}.`,
    );
  }
  const folder = join(spanletHome(), "hub", `${repository}@${encodeURIComponent(revision)}`);
  return { source, name: repository, revision, folder };
}

const isWhole = (folder: string): boolean => existsSync(join(folder, "config.json"));

/** `choose` names a folder of the repository's own in the cache, and the files for it. It may refuse the model instead. */
async function download(
  name: string,
  choose: (files: readonly string[], config: Config) => [folder: string, files: string[]],
): Promise<string> {
  const repository = repositoryOf(name);
  const { source } = repository;
  const { sha, filePaths: files } = await listRepository(repository);
  const pinned = { ...repository, revision: sha };
  if (!files.includes("config.json")) {
    throw new SpanletError(`${source} has no config.json. Choose a model made with the transformers library.`);
  }
  const configText = await readFromHub(pinned, "config.json");
  const [own, wanted] = choose(files, parseConfig(configText, `The config.json of ${source}`));
  const folder = join(repository.folder, own);
  loadLibrary();

  removeAbandoned(folder);
  console.error(`Downloading ${source} into ${folder}`);
  for (const file of wanted) await saveFromHub(pinned, file, join(folder, file));
  // It comes last, so it marks a folder as whole.
  await writeWhole(join(folder, "config.json"), configText);
  return folder;
}

/**
 * The folder of the cache that `hf:REPO[@REVISION]` runs from, downloaded if it is not there yet. `headOf` may refuse the
 * model before its weights are fetched.
 */
export async function cachedFolder(name: string, headOf: (config: Config) => string): Promise<string> {
  const [, precision] = partsOf(name);
  const [exported, sources] = [precision, SOURCES].map((own) => join(repositoryOf(name).folder, own));
  if (isWhole(exported)) return exported;
  if (isWhole(sources)) {
    const config = await readConfig(sources);
    if (isBuiltHere(name, readdirSync(sources), config, headOf(config))) return sources;
  }
  return download(name, (files, config) => {
    if (isBuiltHere(name, files, config, headOf(config))) return [SOURCES, requireSources(name, files, config)];
    const { weights } = layoutOf(name, files, config);
    return [precision, [...TOKENIZER_FILES, ...files.filter((one) => one === "generation_config.json"), ...weights]];
  });
}

/** The same for a model's safetensors, whether or not it has been exported too. */
export async function cachedSources(name: string): Promise<string> {
  const folder = join(repositoryOf(name).folder, SOURCES);
  return isWhole(folder) ? folder : download(name, (files, config) => [SOURCES, requireSources(name, files, config)]);
}

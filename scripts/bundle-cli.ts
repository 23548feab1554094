// The command is bundled apart from the library, since Node spends a millisecond on each file that it imports.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };

/** Small packages, which most commands need at once. They go into the bundle. */
const INLINED = [
  "@exodus/bytes",
  "character-entities-html4",
  "commander",
  "crc-32",
  "d3-array",
  "ibantools",
  "libphonenumber-js",
  "papaparse",
  "pbf",
  "pure-rand",
  "re2js",
  "stdnum",
  "tinyglobby",
  "zod",
];

/** For those of them that are CommonJS. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);';

/**
 * Keeps a module and all that it imports in one file. esbuild puts together the modules that the same entries lead to,
 * and each `import()` is an entry. So every entry of a first build is made to import this module.
 */
const inOneChunk = (module: string, { outputs }: Metafile): Plugin => ({
  name: "in-one-chunk",
  setup({ onLoad }) {
    const entries = new Set(Object.values(outputs).map(({ entryPoint = "" }) => resolve(entryPoint)));
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      if (!entries.has(path)) return undefined;
      return { contents: `import ${JSON.stringify(resolve(module))};\n${readFileSync(path, "utf8")}`, loader: "ts" };
    });
  },
});

/** The tables of Shift JIS and the like are large and seldom needed, so they stay a file that is read on first use. */
const tablesApart: Plugin = {
  name: "tables-apart",
  setup: ({ onLoad }) =>
    onLoad({ filter: /multi-byte\.encodings\.json$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: "copy",
    })),
};

/**
 * Gives the rules' schemas a copy of just the parts of zod that they use. Shared with the other commands, it would come
 * whole, and `predict` would start that much later whenever a model has rules.
 */
const ownZodForRules: Plugin = {
  name: "own-zod-for-rules",
  setup({ onResolve, onLoad }) {
    const namespace = "own-zod";
    const require = createRequire(import.meta.url);
    onResolve({ filter: /^zod\/mini$/ }, ({ path, importer }) =>
      /shared.rules/.test(importer) ? { path: require.resolve(path).replace(/\.cjs$/, ".js"), namespace } : undefined,
    );
    onResolve({ filter: /^\./, namespace }, ({ path, importer }) => ({
      path: join(importer, "..", path),
      namespace,
      sideEffects: false,
    }));
    onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: readFileSync(path) }));
  },
};

function licencesOf({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = Array.from(new Set(folders), (folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name)) as string;
    return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return notices.sort().join("\n\n");
}

/** `dist/cli.js`, and in `dist/cli/` its chunks and the licences of the packages in them. */
export async function bundleCli(shared: BuildOptions): Promise<{ path: string; text: string }[]> {
  const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const options = {
    ...shared,
    entryPoints: { cli: "cli/main.ts" },
    chunkNames: "cli/[name]-[hash]",
    assetNames: "cli/[name]-[hash]",
    external: ["#*", ...packages.filter((name) => !INLINED.includes(name))],
    banner: { js: REQUIRE },
    // Node parses every byte at each start. Names stay, for the sake of stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    write: false,
  } satisfies BuildOptions;
  const { metafile } = await build(options);
  const { outputFiles } = await build({
    ...options,
    plugins: [tablesApart, ownZodForRules, inOneChunk("cli/commands/predict.ts", metafile)],
  });
  return [...outputFiles, { path: "dist/cli/LICENSES.txt", text: licencesOf(metafile) }];
}

import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Miniflare } from "miniflare";
import { parse } from "smol-toml";

const ROOT = resolve(import.meta.dirname, "../..");
export const CONFIG = parse(readFileSync(join(ROOT, "wrangler.toml"), "utf8"));
const MODULE_TYPES = { ".js": "ESModule", ".wasm": "CompiledWasm", ".bin": "Data" } as const;

export interface BundleOptions {
  /** The folder of `.onnx` files. The entry gets them, opened or not, from `import { models } from "#deployment"`. */
  readonly models: string;
  /** `edge/worker.ts` by default. */
  readonly entry?: string;
  /** For the build step: `SPANLET_ENGINE`, `SPANLET_MODELS`. */
  readonly env?: Readonly<Record<string, string>>;
}

/** Runs the real `wrangler deploy --dry-run` into a new temporary folder, and returns that folder. */
export async function bundleWorker({ models, entry = "edge/worker.ts", env }: BundleOptions): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "spanlet-worker-"));
  const [generated, bundle] = [join(folder, "generated"), join(folder, "bundle")];
  const config = join(folder, "wrangler.json");
  const alias = { "#deployment": join(generated, "models.js") };
  const build = { ...(CONFIG.build as object), cwd: ROOT };
  writeFileSync(config, JSON.stringify({ ...CONFIG, main: resolve(ROOT, entry), build, alias }));
  const command = ["node_modules/wrangler/bin/wrangler.js", "deploy", "--dry-run", "--config", config];
  await promisify(execFile)(process.execPath, [...command, "--outdir", bundle], {
    cwd: ROOT,
    env: {
      ...process.env,
      WRANGLER_SEND_METRICS: "false",
      // The banner comes with a look for a newer version.
      WRANGLER_HIDE_BANNER: "true",
      WRANGLER_LOG_PATH: folder,
      SPANLET_ENGINE: "",
      SPANLET_MODELS: "",
      SPANLET_MODELS_DIR: resolve(models),
      SPANLET_BUILD_DIR: generated,
      ...env,
    },
  });
  return bundle;
}

/** The first is the entry. */
export function modulesOf(bundle: string) {
  const files = readdirSync(bundle);
  return Object.entries(MODULE_TYPES).flatMap(([extension, type]) =>
    files.filter((file) => extname(file) === extension).map((file) => ({ type, file })),
  );
}

export interface RunningWorker {
  /** On the loopback address, with no slash at its end. */
  readonly url: string;
  readonly miniflare: Miniflare;
  stop(): Promise<void>;
}

export interface StartOptions {
  /** Makes the rate-limit bindings of `wrangler.toml`, each allowing this many requests a period. */
  readonly rateLimit?: number;
  /** Added to those in `wrangler.toml`. Without `PUBLIC: "true"` or `API_KEYS`, the worker is closed. */
  readonly vars?: Readonly<Record<string, string>>;
  /** Gets each line that the worker logs. */
  readonly onLog?: (line: string) => void;
  /** The source of a second worker, which has this one's entrypoint `Models` as `env.NLP`. */
  readonly caller?: string;
  /** Opens V8's inspector. */
  readonly inspect?: boolean;
}

/** Starts a bundle in workerd. Its URL leads straight to the worker, with none of Miniflare's own workers between. */
export async function startWorker(bundle: string, options: StartOptions = {}): Promise<RunningWorker> {
  const { vars, rateLimit, onLog = () => {}, inspect, caller } = options;
  const limiters = rateLimit === undefined ? [] : (CONFIG.ratelimits as { name: string }[]);
  const compatibilityDate = CONFIG.compatibility_date as string;
  const own = {
    name: "spanlet",
    modules: modulesOf(bundle).map(({ type, file }) => ({ type, path: join(bundle, file) })),
    modulesRoot: bundle,
    compatibilityDate,
    compatibilityFlags: CONFIG.compatibility_flags as string[],
    bindings: { ...(CONFIG.vars as Record<string, string>), ...vars },
    ratelimits: Object.fromEntries(
      limiters.map(({ name }) => [name, { simple: { limit: rateLimit ?? 0, period: 60 as const } }]),
    ),
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
  };
  const serviceBindings = { NLP: { name: own.name, entrypoint: "Models" } };
  const callers = caller ? [{ name: "caller", modules: true, script: caller, compatibilityDate, serviceBindings }] : [];
  const miniflare = new Miniflare({
    workers: [own, ...callers],
    cf: false,
    host: "127.0.0.1",
    inspectorPort: inspect ? 0 : undefined,
    handleRuntimeStdio(...streams: NodeJS.ReadableStream[]): void {
      for (const input of streams) createInterface({ input }).on("line", onLog);
    },
  });
  const { origin } = await miniflare.unsafeGetDirectURL();
  return { url: origin, miniflare, stop: () => miniflare.dispose() };
}

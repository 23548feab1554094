// The two engines side by side in workerd, on one file: npm run bench [-- MODEL DATA]

import { copyFileSync, mkdtempSync, readFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "d3-array";
import { readData } from "../../trainer/data/read.ts";
import { tokensOf } from "../../trainer/data/tokens.ts";
import { table, whole } from "../../trainer/report/terminal.ts";
import { bundleWorker, startWorker } from "../worker/workerd.ts";
import type { Job } from "./engines-worker.ts";

const [model = "models/ner-en.onnx", data = join(import.meta.dirname, "sentences.txt")] = process.argv.slice(2);

const ENGINES = ["simd", "onnxruntime"];
const ROUNDS = 9;
const TIMED_SENTENCES = 640;

const TITLES: Record<Job, string> = {
  networkOne: "network, one sentence",
  networkMany: "network, 32 sentences",
  sentence: "text to entities, one sentence",
  page: "text to entities, 2,000 characters",
};

const examples = (await readData([data], {})).examples.filter(({ text }) => text.trim() !== "");
const stride = Math.max(1, Math.floor(examples.length / TIMED_SENTENCES));
const texts = Array.from({ length: TIMED_SENTENCES }, (_, i) => examples[(i * stride) % examples.length].text);
const models = mkdtempSync(join(tmpdir(), "spanlet-bench-"));
copyFileSync(model, join(models, "tagger.onnx"));

async function post<Reply>(url: string, body?: BodyInit): Promise<Reply> {
  const response = await fetch(url, { method: "POST", body });
  if (!response.ok) throw new Error(`${url} gave ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Each engine's median milliseconds. They take turns, after two rounds in which V8 compiles their code. */
async function race(work: (engine: string) => Promise<unknown>): Promise<number[]> {
  const times = ENGINES.map((): number[] => []);
  for (let round = -2; round < ROUNDS; round++) {
    for (const [i, engine] of ENGINES.entries()) {
      const began = performance.now();
      await work(engine);
      if (round >= 0) times[i].push(performance.now() - began);
    }
  }
  return times.map((own) => median(own) as number);
}

function row(title: string, [ours, theirs]: number[], calls: number, tokens: number): string[] {
  const cells = [ours, theirs].flatMap((time) => [(time / calls).toFixed(3), whole(Math.round(tokens / time) * 1000)]);
  return [title, ...cells, `${(theirs / ours).toFixed(2)}x`];
}

const both = await startWorker(await bundleWorker({ models, entry: "test/bench/engines-worker.ts" }));
const stops = [both.stop];
try {
  await post(`${both.url}/model`, readFileSync(model));
  const { tokens, calls } = await post<{ tokens: number; calls: Record<Job, number> }>(
    `${both.url}/texts`,
    JSON.stringify(texts),
  );
  const rows = [["", "simd ms", "tokens/s", "onnxruntime ms", "tokens/s", "ratio"]];
  for (const [job, title] of Object.entries(TITLES)) {
    rows.push(row(title, await race((engine) => post(`${both.url}/run/${engine}/${job}`)), calls[job as Job], tokens));
  }

  const urls: Record<string, string> = {};
  for (const engine of ENGINES) {
    const worker = await startWorker(await bundleWorker({ models, env: { SPANLET_ENGINE: engine } }), {
      vars: { PUBLIC: "true", LOG: "errors" },
    });
    stops.push(worker.stop);
    urls[engine] = `${worker.url}/v1/models/tagger`;
  }
  const requests = async (engine: string): Promise<void> => {
    for (const text of texts) await post(urls[engine], JSON.stringify({ text }));
  };
  rows.push(row("HTTP round trip from Node, one sentence", await race(requests), texts.length, tokens));

  const sentences = examples.map((example) => {
    const { starts, ends } = tokensOf(example);
    return starts.map((start, i) => example.text.slice(start, ends[i]));
  });
  const [ours, theirs] = await Promise.all(
    ENGINES.map((engine) => post<string[]>(`${both.url}/tags/${engine}`, JSON.stringify(sentences))),
  );
  const equal = ours.filter((tag, i) => tag === theirs[i]).length;

  console.log(
    `${model} in workerd on ${cpus()[0].model}; sentences of ${(tokens / texts.length).toFixed(1)} tokens; medians of ${ROUNDS}\n`,
  );
  console.log(table(rows).join("\n"));
  console.log(
    `\nThe engines agree on ${whole(equal)} of ${whole(ours.length)} tags (${((100 * equal) / ours.length).toFixed(3)}%).`,
  );
} finally {
  await Promise.all(stops.map((stop) => stop()));
}

// The network alone, from feature ids to scores, inside workerd.

import { sum } from "d3-array";
import type { ModelFile } from "../../../shared/file/model-file.ts";
import { sizeOf } from "../../../shared/onnx/tensor.ts";
import { openModelFile } from "../../../trainer/loading/open-model.ts";
import { percent } from "../../../trainer/system/terminal.ts";
import { type Comparison, type Result, withForms } from "../comparison.ts";
import { perSecond, ROUNDS, race, raceForms, type Side } from "../race.ts";
import { given, once, ROOT } from "../setup.ts";
import { chunksOf, news } from "../texts.ts";
import { build, launch, type Workerd } from "../workerd.ts";
import { buildBareLoop, LOOP } from "./bare-loop.ts";
import { formsOf } from "./onnx-forms.ts";

const TURNS = 20_000_000;

const packed = once(async () => {
  await buildBareLoop();
  return build({ models: `${ROOT}/models`, entry: "test/bench/workers/networks.ts" });
});

const load = (worker: Workerd, texts: readonly string[], size: number): Promise<string> =>
  worker.post(`/batches/${size}`, JSON.stringify(texts));

async function againstOnnxruntime(size: number): Promise<Result> {
  const { warm, rounds, tokens } = await news();
  const file = await openModelFile(given("tagger"));
  const forms = Object.entries(formsOf(file));
  await using worker = await launch(await packed(), { keepAlive: false });
  for (const bytes of [file.bytes, ...forms.map(([, form]) => form)]) await worker.post("/open", bytes);

  // V8 compiles onnxruntime's hot functions again in the background, which takes it a second or two.
  for (const [i, texts] of chunksOf(warm, 256).entries()) {
    await load(worker, texts, size);
    for (let network = 0; network <= (i < 6 ? forms.length : 0); network++) await worker.post(`/run/${network}`);
  }
  const sideOf =
    (network: number): Side =>
    async (round) => {
      await load(worker, rounds[round], size);
      return worker.cpuOf(() => worker.post(`/run/${network}`));
    };
  const peer = Object.fromEntries(forms.map(([form], i) => [form, sideOf(i + 1)]));
  const rates = await raceForms(sideOf(0), peer, tokens);

  const tagsOf = async (network: number): Promise<number[]> => JSON.parse(await worker.post(`/tags/${network}`));
  const [ours, theirs] = [await tagsOf(0), await tagsOf(1 + Object.keys(peer).indexOf(rates.form))];
  const agreed = percent(ours.filter((tag, i) => tag === theirs[i]).length / ours.length);
  const { note } = withForms(rates, "onnxruntime-web");
  return { ...rates, note: `${note} The fastest scores the same tag highest as the kernels on ${agreed}% of tokens.` };
}

/** Each weight of a tagger's matrices is used once for each token. */
const multiplyAddsOf = ({ tensors }: ModelFile): number =>
  sum(Object.entries(tensors), ([name, { shape }]) => (name.endsWith(".weights") ? sizeOf(shape) : 0));

async function againstBareLoop(): Promise<Result> {
  const { warm, rounds, tokens } = await news();
  const file = await openModelFile(given("tagger"));
  await using worker = await launch(await packed(), { keepAlive: false });
  await worker.post("/open", file.bytes);
  async function network(texts: readonly string[]): Promise<number> {
    await load(worker, texts, 32);
    await worker.post("/scramble");
    return worker.cpuOf(() => worker.post("/run/0"));
  }
  const loop = (): Promise<number> => worker.cpuOf(() => worker.post(`/loop/${LOOP.name}/${TURNS}`));
  await race([(round) => network(chunksOf(warm, 256)[round]), loop], 4);
  const [ours, theirs] = await race([(round) => network(rounds[round]), loop]);
  return {
    ours: perSecond(tokens * multiplyAddsOf(file), ours) / 1e9,
    theirs: perSecond(ROUNDS * TURNS * LOOP.perTurn, theirs) / 1e9,
  };
}

const NETWORK = { against: "onnxruntime-web", unit: "tokens/s", ratio: "times" } as const;

export const NETWORK_ROWS: readonly Comparison[] = [
  {
    ...NETWORK,
    name: "network-1",
    title: "the network, one sentence",
    measure: () => againstOnnxruntime(1),
  },
  {
    ...NETWORK,
    name: "network-32",
    title: "the network, 32 sentences",
    measure: () => againstOnnxruntime(32),
  },
  {
    name: "multiply-adds",
    title: "its multiply-adds, on new tokens",
    against: `a bare loop of \`${LOOP.instruction}\``,
    unit: "G/s",
    ratio: "share",
    measure: againstBareLoop,
  },
];

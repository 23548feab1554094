// Compares a real encoder's states and gradients with PyTorch's, and exits 1 if they differ by more than 1e-4:
// npx tsx scripts/transformers/compare.ts hf:FacebookAI/roberta-base --backend tensorflow --python .venv/bin/python

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs-core";
import { Command, Option } from "commander";
import { greatest } from "d3-array";
import { ADDED_WORD_KEYS, ADDED_WORDS, describeEmbeddings } from "../../shared/encoder/transformer.ts";
import { keysOf } from "../../shared/hashing/key-table.ts";
import { floatsOf } from "../../shared/onnx/tensor.ts";
import { readText } from "../../shared/text/read.ts";
import { IMPLEMENTATIONS, type Implementation } from "../../trainer/backends/names.ts";
import { selectBackend } from "../../trainer/backends/select.ts";
import { TOLERANCE } from "../../trainer/backends/trial.ts";
import { openTunable, type Tunable } from "../../trainer/fine-tuning/tunable.ts";
import { TunedEncoder } from "../../trainer/fine-tuning/tuned-encoder.ts";
import { encodePieces } from "../../trainer/model/transformer.ts";
import { settingsSchema } from "../../trainer/settings/schema.ts";
import { SAFETENSORS } from "../../trainer/transformers/bert.ts";
import { cachedSources } from "../../trainer/transformers/hub.ts";
import { loadTransformer } from "../../trainer/transformers/load.ts";
import { folderOf } from "../../trainer/transformers/names.ts";
import { loadBert } from "../../trainer/transformers/pretrained.ts";
import { readSafetensors } from "../../trainer/transformers/safetensors.ts";

const TEXTS = [
  "Anna Berg left Northwind Bank for Oslo.",
  "Why hasn't my card arrived?",
  "Thanks",
  "The quartet's second album, recorded over three winters in a disused lighthouse, sold 40,000 copies.",
  "Unrecognisable transactions appeared on the statement, and nobody at the branch could explain them.",
];

const command = new Command()
  .argument("<model>", "hf:REPO or a folder")
  .addOption(new Option("--backend <name>").choices(IMPLEMENTATIONS).default("wasm"))
  .option("--python <path>", "a Python that has torch and transformers", "python3")
  .parse();
const [name] = command.args;
const options = command.opts<{ backend: Implementation; python: string }>();

const { ops, description } = await selectBackend(options.backend);
const out = mkdtempSync(join(tmpdir(), "spanlet-"));
process.on("exit", () => rmSync(out, { recursive: true }));
const settings = settingsSchema.parse({ data: ["-"], out, transformer: name, fineTune: "all" });
const tunable = (await openTunable(settings, undefined)) as Tunable;
const windows = TEXTS.map((text) => {
  const source = readText(text);
  return { source, from: 0, to: source.tokens.starts.length, first: 0, last: source.tokens.starts.length };
});
const sequences = tunable.sequencesOf(windows);
const folder = folderOf(name) ?? (await cachedSources(name));
execFileSync(options.python, [join(import.meta.dirname, "gradients.py"), folder, out], {
  input: JSON.stringify(sequences),
  stdio: "pipe",
});
const expectedStates = readSafetensors(readFileSync(join(out, SAFETENSORS)), out)
  .get("states")
  ?.values() as Float32Array;
const { tensors: expected, shape } = await loadBert(out);

const encoder = new TunedEncoder(tunable, windows);
const { parameters } = encoder.spec;
const initial = encoder.initialWeights();
const weights = parameters.map(({ name, shape }) =>
  initial[name] ? tf.tensor(initial[name], shape) : tf.zeros(shape),
);
const { pieces, bags } = encoder.inputsOf(windows);
const everyPiece = { ...pieces, firsts: Int32Array.from(sequences.flat().keys()) };
let states = tf.zeros([0]);
const gradients = tf.grads(() => {
  const named = Object.fromEntries(parameters.map(({ name }, i) => [name, weights[i] as tf.Tensor2D]));
  states = tf.keep(encodePieces({ ops, weights: named, drop: (x) => x }, encoder.spec, { pieces: everyPiece, bags }));
  return tf.sum(
    tf.mul(
      states,
      tf.tensor(
        expectedStates.map((_, i) => Math.sin(i)),
        states.shape,
      ),
    ),
  );
})(weights);

/** The largest difference, as a share of the largest expected value. */
function errorOf(actual: ArrayLike<number>, wanted: ArrayLike<number>): number {
  let [difference, largest] = [0, 0];
  for (let i = 0; i < wanted.length; i++) {
    difference = Math.max(difference, Math.abs(actual[i] - wanted[i]));
    largest = Math.max(largest, Math.abs(wanted[i]));
  }
  return difference / largest;
}

function expectedGradient(parameter: string): ArrayLike<number> {
  if (parameter !== ADDED_WORDS) return floatsOf(expected[parameter]);
  const table = floatsOf(expected[describeEmbeddings(shape).words.name]);
  const rows = keysOf(encoder.keys[ADDED_WORD_KEYS]).flatMap((id) => [
    ...table.subarray(id * shape.width, (id + 1) * shape.width),
  ]);
  return [...new Array(shape.width).fill(0), ...rows];
}

const exported = await loadTransformer(name, "AutoModel");
const served: number[] = [];
for (const ids of sequences) served.push(...(await exported.run([ids.slice(1, -1)])).last_hidden_state.data);
const errors = await Promise.all(
  parameters.map(async ({ name }, i) => ({ name, error: errorOf(await gradients[i].data(), expectedGradient(name)) })),
);
const rows = [
  { name: "states", error: errorOf(await states.data(), expectedStates) },
  { name: "states of the ONNX export", error: errorOf(served, expectedStates) },
  ...[greatest(errors, ({ error }) => error) ?? errors[0]].map((one) => ({
    ...one,
    name: `worst gradient, of ${one.name}`,
  })),
];
console.log(`${name} on ${description}: ${sequences.flat().length} pieces, ${parameters.length} gradients`);
for (const { name, error } of rows) console.log(`  ${error.toExponential(1)}  ${name}`);
process.exit([...rows, ...errors].every(({ error }) => error <= TOLERANCE) ? 0 : 1);

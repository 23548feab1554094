// A user's program. `library.test.ts` compiles and runs it beside an installed Spanlet.

import { readFile } from "node:fs/promises";
import { type Entity, loadModel, SpanletError } from "spanlet";
import { createApp } from "spanlet/edge";
import { onnxruntime } from "spanlet/onnxruntime";
import { evaluate, openModel, readExamples, train } from "spanlet/trainer";

const data = ["node_modules/spanlet/examples/trips.jsonl"];
await train({
  data,
  out: "trips.onnx",
  vectors: "none",
  hidden: 16,
  epochs: 6,
  learningRate: 0.03,
  maxDrop: 100,
  threads: 2,
});
const trips = await openModel("trips.onnx");
if (trips.task !== "ner") throw new Error("It should be a tagger.");
const { scores } = await evaluate(trips, await readExamples(data));

const bytes = await readFile(new URL(import.meta.resolve("spanlet/models/ner-en.onnx")));
const [model, reference] = [await loadModel(bytes), await loadModel(bytes, { engine: onnxruntime })];
if (model.task !== "ner") throw new Error("It should be a tagger.");
const entities: Entity[] = (await model.predict("Anna lives in Oslo")).entities;

// @ts-expect-error: there is no such cell.
const refusal: unknown = await train({ data, out: "no.onnx", cell: "rnn" }).catch((error: unknown) => error);

console.log(
  JSON.stringify({
    trained: scores.f1 > 0.5,
    labels: trips.labels.toSorted(),
    engines: [model.engine, reference.engine],
    places: entities.filter(({ label }) => label === "LOC").map(({ text }) => text),
    served: (await createApp({ models: [] }).request("/v1/models", {}, { PUBLIC: "true", LOG: "errors" })).status,
    oneErrorClass: refusal instanceof SpanletError,
  }),
);

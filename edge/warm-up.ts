import { SPECIMEN } from "../shared/recognisers/specimen.ts";
import { type App, createApp } from "./app.ts";
import type { ServedModel } from "./catalog.ts";
import type { PredictRequest } from "./routes/v1/request.ts";
import type { ModelSummary } from "./schemas/replies.ts";

/** A start-up that runs out of CPU fails the deployment, so any further models open at their first request. */
const MOST_MODELS = 12;

/** V8 compiles a regular expression at its second use, and apart for strings of one and of two bytes a character. */
const TEXTS = [SPECIMEN, `${SPECIMEN} That’s Анна.`];

/**
 * V8 optimises a function only once it is hot, and redacting runs the most code. So one tagger redacts the texts this many
 * times more. It is the one with the most labels, since that one finds the most in them.
 */
const REPEATS = 20;

const ENV = { PUBLIC: "true", LOG: "errors" };

type Call = readonly [path: string, body: object];

function callsFor({ name, task, language = "en", can_abstain: abstain }: ModelSummary, repeats: number): Call[] {
  const redacting: PredictRequest = { offsets: "codepoint", redact: true, placeholders: "numbered" };
  const options: PredictRequest = { min_score: 0.1, abstain, ...(task === "ner" && redacting) };
  const calls = TEXTS.flatMap((text) => [{ text }, { text, ...options }]).map(
    (body): Call => [`/v1/models/${name}`, body],
  );
  for (let i = 0; i < repeats; i++) for (const text of TEXTS) calls.push([`/v1/models/${name}`, { text, ...options }]);
  calls.push([`/hf/${name}`, { inputs: "Anna", parameters: {} }]);
  if (task !== "ner") return calls;
  const analyzer_results = [{ entity_type: "PERSON", start: 0, end: 4, score: 1 }];
  return [
    ...calls,
    [`/presidio/${name}/analyze`, { text: "Anna", language }],
    [`/presidio/${name}/anonymize`, { text: "Anna", analyzer_results }],
  ];
}

/**
 * Runs a request as far as its reply. At start-up workerd allows no request or reply to have a body. So this request
 * only stands in for one, and the making of its reply fails.
 */
async function rehearse(app: Pick<App, "fetch">, [path, body]: Call): Promise<void> {
  const bytes = new TextEncoder().encode(JSON.stringify(body));
  const headers = { "Content-Length": String(bytes.length), "X-Request-Id": "warm-up" };
  const request = new Request(`https://spanlet${path}`, { method: "POST", headers });
  const standIn = Object.assign(request, { arrayBuffer: async () => bytes.buffer });
  await Promise.allSettled([app.fetch(standIn, ENV)]);
}

/**
 * Opens the models and rehearses some requests, so that no caller pays to build a schema or to compile code. A Worker's
 * start-up has a second of CPU, and a request on the free plan has 10 ms.
 */
export async function warmUp(models: readonly ServedModel[]): Promise<void> {
  const app = createApp({ models }).onError((error) => Promise.reject(error));
  const own = models.filter(({ summary }) => summary.engine === "simd").slice(0, MOST_MODELS);
  const taggers = own.map(({ summary }) => summary).filter(({ task }) => task === "ner");
  const [busiest] = taggers.sort((a, b) => b.labels.length - a.labels.length);
  for (const { summary, open } of own) {
    const model = await open();
    // A request for text reserves memory, which takes a timer.
    if (model.task === "lm") await model.generate("It", { maxTokens: 2, seed: 1 });
    else for (const call of callsFor(summary, summary === busiest ? REPEATS : 0)) await rehearse(app, call);
  }
}

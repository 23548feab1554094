import type { ModelList, PredictRequest } from "../../index.ts";
import { sampleOf } from "./about.ts";
import { call, eventsOf, MODELS_URL, Refused } from "./api.ts";
import { copyable } from "./copyable.ts";
import { curlFor } from "./curl.ts";
import { byId, element, fit, note, onSubmit } from "./dom.ts";
import { chosenModel, drawSeed, input, offerModels, readForm, showModel } from "./form.ts";
import { clearProblem, report } from "./problem.ts";
import { showRedaction } from "./redaction.ts";
import { viewOf } from "./views.ts";

const TYPING_PAUSE_MS = 150;
const CONNECTING_MS = 20_000;

const result = byId("result");
const showCurl = copyable(byId("curl"), byId("copy-curl"));

/** The key that the worker has accepted. */
let key = "";
/** The request, or the pause before one, that the page is waiting for. */
let latest = new AbortController();
/** Whether the seed in the command has written a text, so that the next one needs another. */
let seedUsed = false;

/** `stale` marks the answers on the page as those to an earlier text. */
function setStatus(status: string, { busy = false, stale = false } = {}): void {
  byId("status").textContent = status;
  result.ariaBusy = String(busy);
  byId("answers").classList.toggle("busy", busy);
  byId("answers").classList.toggle("stale", stale);
  byId("stop").ariaDisabled = String(!busy);
}

function clearAnswers(...placeholder: HTMLElement[]): void {
  result.replaceChildren(...placeholder);
  showRedaction();
  setStatus("");
}

function awaitAnswer(): void {
  const stale = result.querySelector(":scope > :not(.note)") !== null;
  setStatus(stale ? "Out of date. Waiting for the worker…" : "Waiting for the worker…", { busy: true, stale });
}

/** Drops whatever was under way, and shows the command for what the form now holds. */
function prepare(): { url: string; body: PredictRequest; signal: AbortSignal } {
  latest.abort();
  latest = new AbortController();
  const [url, body] = [`${MODELS_URL}/${chosenModel().name}`, readForm()];
  showCurl(curlFor(url, body, key !== ""));
  byId("key-note").hidden = key === "";
  clearProblem();
  if (!body.redact) showRedaction();
  return { url, body, signal: latest.signal };
}

async function run(): Promise<void> {
  const { url, body, signal } = prepare();
  const { text = "", stream } = body;
  const { task, labels } = chosenModel();
  if (text === "" && task !== "lm") return clearAnswers(note("The answer appears here."));
  if (stream) clearAnswers();
  awaitAnswer();
  seedUsed = true;
  const started = performance.now();
  let written: HTMLElement | undefined;
  try {
    const response = await call(url, key, { method: "POST", body: JSON.stringify(body), signal });
    if (stream) {
      written = element("p", "", element("span", "prompt", task === "lm" ? text : ""));
      written.dir = "auto";
      result.replaceChildren(written);
      setStatus("Writing…", { busy: true });
      for await (const event of eventsOf(response)) if (!signal.aborted) written.append(event.text);
    } else {
      const reply = await response.json();
      result.replaceChildren(...viewOf(reply, text, labels));
      showRedaction(reply.redacted, reply.mapping);
    }
    if (!signal.aborted) setStatus(`Round trip: ${(performance.now() - started).toFixed(1)} ms`);
  } catch (error) {
    if (signal.aborted) return;
    if (written) setStatus("Unfinished");
    else clearAnswers();
    report(error, run, written !== undefined);
  }
}

function renewSeed(): void {
  if (seedUsed) drawSeed();
  seedUsed = false;
}

function submitted(): void {
  renewSeed();
  run();
}

/** A model that writes waits to be asked. Any other answers once the typing pauses. */
function changed(): void {
  renewSeed();
  const { body, signal } = prepare();
  if (body.stream) {
    clearAnswers(note("Press Generate to run the model on this text."));
    return;
  }
  awaitAnswer();
  setTimeout(() => signal.aborted || run(), TYPING_PAUSE_MS);
}

function stop(): void {
  if (result.ariaBusy !== "true") return;
  latest.abort();
  setStatus("Stopped");
}

async function connect(): Promise<void> {
  const offered = byId<HTMLInputElement>("key").value.trim();
  clearProblem();
  byId("connecting").hidden = false;
  try {
    const list: ModelList = await (
      await call(MODELS_URL, offered, { signal: AbortSignal.timeout(CONNECTING_MS) })
    ).json();
    if (list.models.length === 0) throw new Refused(503, list.unavailable?.[0]?.error ?? "This worker has no models.");
    key = offered;
    byId("unlock").hidden = true;
    byId("bench").hidden = false;
    offerModels(list);
    input.focus();
    run();
  } catch (error) {
    report(error, connect);
  }
  byId("connecting").hidden = true;
}

drawSeed();
onSubmit("unlock", connect);
onSubmit("ask", submitted);
for (const id of ["text", "question", "length", "seed"]) byId(id).addEventListener("input", changed);
for (const id of ["redact", "numbered", "abstain"]) byId(id).addEventListener("change", run);
byId("model").addEventListener("change", () => {
  clearAnswers();
  showModel();
  submitted();
});
byId("use-sample").addEventListener("click", () => {
  input.value = sampleOf(chosenModel());
  input.focus();
  submitted();
});
byId("stop").addEventListener("click", stop);
input.addEventListener(
  "keydown",
  ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && submitted(),
);
addEventListener("resize", () => fit(input));
connect();

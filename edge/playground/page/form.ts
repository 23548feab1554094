// The form: which of its fields suit the model, the request that they make, and what it remembers.

import type { ModelList, ModelSummary, PredictRequest } from "../../index.ts";
import { aboutView, sampleOf, TASKS } from "./about.ts";
import { byId, fit, note } from "./dom.ts";

const picker = byId<HTMLSelectElement>("model");
export const input = byId<HTMLTextAreaElement>("text");
const [question, length, seed, redact, numbered, abstain] = [
  "question",
  "length",
  "seed",
  "redact",
  "numbered",
  "abstain",
].map((id) => byId<HTMLInputElement>(id));

/** The tab's own storage, which is emptied when it closes. The key is never put there. */
const STORED = `spanlet:${location.pathname.replace(/\/$/, "")}`;

interface Remembered {
  readonly model?: string;
  readonly text?: string;
  readonly question?: string;
}

let models: readonly ModelSummary[] = [];
let unavailable: NonNullable<ModelList["unavailable"]> = [];
let drawnSeed = 0;

export const chosenModel = (): ModelSummary => models[picker.selectedIndex];

/** For when the seed's field is empty. The command shows it, so that it writes the same text as the page. */
export function drawSeed(): void {
  drawnSeed = Math.floor(Math.random() * 1e6);
}

function remember(): void {
  const state: Remembered = { model: picker.value, text: input.value, question: question.value };
  try {
    sessionStorage.setItem(STORED, JSON.stringify(state));
  } catch {
    // Storage may be forbidden or full. The page then only forgets.
  }
}

function recall(): Remembered {
  try {
    return JSON.parse(sessionStorage.getItem(STORED) ?? "{}");
  } catch {
    return {};
  }
}

/** The request that the form now makes. The fields that do not go into it are hidden. */
export function readForm(): PredictRequest {
  const model = chosenModel();
  const { task } = model;
  const text = input.value;
  const continues = task === "lm" && !text.includes("[MASK]");
  const body: PredictRequest = { text };
  if (task === "ner" && redact.checked) body.redact = true;
  if (body.redact && numbered.checked) body.placeholders = "numbered";
  if (model.can_abstain && abstain.checked) body.abstain = true;
  if (task === "qa") body.question = question.value;
  if (continues && length.value) body.max_tokens = length.valueAsNumber;
  if (continues) body.seed = seed.value ? seed.valueAsNumber : drawnSeed;
  if (continues || task === "summarize") body.stream = true;

  const shown = {
    redacting: task === "ner",
    numbering: body.redact,
    abstaining: model.can_abstain,
    asking: task === "qa",
    sampling: continues,
    writing: body.stream,
    "use-sample": ![text, ""].includes(sampleOf(model)),
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  fit(input);
  remember();
  return body;
}

/** Describes the chosen model, and gives it its sample unless the user has written a text of their own. */
export function showModel(): void {
  const model = chosenModel();
  const missing = unavailable.map(({ name, error }) => note(`${name} is not available. ${error}`));
  byId("about").replaceChildren(...aboutView(model), ...missing);
  byId("hint").textContent = TASKS[model.task].hint;
  for (const id of ["text", "redacted"]) byId(id).lang = model.language ?? "";
  if (input.value === "" || models.some((one) => sampleOf(one) === input.value)) input.value = sampleOf(model);
}

/** Keeps the model and the text that were there, on this visit or before the user left the page. */
export function offerModels(list: ModelList): void {
  const kept: Remembered = models.length > 0 ? { model: picker.value } : recall();
  ({ models, unavailable = [] } = list);
  const taggers = models.filter(({ task }) => task === "ner");
  const first = models.find(({ name }) => name === kept.model) ?? taggers[0];
  picker.replaceChildren(...models.map((one) => new Option(one.name, one.name, one === first, one === first)));
  input.value = kept.text ?? input.value;
  question.value = kept.question ?? question.value;
  showModel();
}

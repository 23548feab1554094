import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { SpanletError } from "../../shared/errors.ts";
import type { Classifier, Entity, Tagger, Tagging } from "../../shared/model.ts";
import { readLines } from "../data/lines.ts";
import { modelOf, openModel, openModelFile } from "../loading/open-model.ts";
import { fileError } from "../system/files.ts";
import { inBatches, type Reporter } from "../system/progress.ts";
import { counted, whole } from "../system/terminal.ts";
import { fingerprintOf } from "../transformers/fingerprint.ts";
import { isTransformer, partsOf } from "../transformers/names.ts";

/** How many texts are labelled between two writes. */
const BATCH = 512;

export type ScoredRange = [start: number, end: number, label: string, score: number];

/** What a teacher said of a text: its spans, its classes' logits, or both. */
export interface Answer {
  readonly text: string;
  readonly entities?: ScoredRange[];
  readonly candidates?: ScoredRange[];
  readonly logits?: number[];
}

export interface Teacher {
  readonly model: Tagger | Classifier;
  /** Changes when the weights do, so that another teacher's answers are never taken for its own. */
  readonly identity: string;
}

/** A teacher's rules are left out: they have no scores to learn from. */
export async function openTeacher(name: string): Promise<Teacher> {
  const [path, precision] = partsOf(name);
  const file = isTransformer(name) ? undefined : await openModelFile(path);
  const model = await (file ? modelOf(file, undefined, precision) : openModel(name));
  if (model.task !== "ner" && model.task !== "classify") {
    throw new SpanletError(`${name} neither finds entities nor classifies. Give --teacher a model that does.`);
  }
  const hash = createHash("sha256").update(file?.bytes ?? fingerprintOf(name));
  if (file && precision !== "fp32") hash.update(precision);
  return { model, identity: hash.digest("hex").slice(0, 12) };
}

/** In the order of its logits. A tagger may have none. */
export const classesOf = (model: Teacher["model"]): readonly string[] =>
  model.task === "classify" ? model.labels : (model.classes ?? []);

async function ask(model: Teacher["model"], texts: readonly string[]): Promise<Answer[]> {
  const classes = classesOf(model);
  const ranges = (spans: readonly Entity[] | undefined): ScoredRange[] | undefined =>
    spans?.map(({ start, end, label, score }) => [start, end, label, score]);
  const options = { details: classes.length > 0, candidates: model.task === "ner" };
  const answers: Partial<Tagging>[] = await model.predictMany(texts, options);
  return answers.map(({ entities, candidates, labels = [] }, i) => {
    const logits = new Map(labels.map(({ label, logit }) => [label, logit]));
    return {
      text: texts[i],
      entities: ranges(entities),
      candidates: ranges(candidates),
      logits: classes.length > 0 ? classes.map((label) => logits.get(label) ?? 0) : undefined,
    };
  });
}

/** A line that a kill cut short is no answer, and its text is labelled again. */
function parsed(line: string): Answer | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The teacher's answer to each text. Answers are added to a file as they come, and no text in it is labelled again. */
export async function answersOf(
  { model, identity }: Teacher,
  texts: readonly string[],
  folder: string,
  reporter: Reporter,
): Promise<Answer[]> {
  const path = join(folder, `teacher-${identity}.jsonl`);
  const answers = new Map<string, Answer | undefined>(texts.map((text) => [text, undefined]));
  for await (const lines of existsSync(path) ? readLines(path) : []) {
    for (const answer of lines.map(parsed)) if (answer && answers.has(answer.text)) answers.set(answer.text, answer);
  }
  const missing = texts.filter((text) => !answers.get(text));
  const known = texts.length - missing.length;
  reporter.log(
    `labelling ${counted(missing.length, "text")}${known > 0 ? `; ${whole(known)} are already` : ""} in ${path}`,
  );

  const save = (fresh: readonly Answer[]): void => {
    // In ASCII, and each after a line break, so that a write that is cut short spoils nothing else.
    const lines = fresh.map((answer) => `\n${JSON.stringify(answer)}`).join("");
    try {
      mkdirSync(folder, { recursive: true });
      appendFileSync(
        path,
        lines.replace(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
      );
    } catch (error) {
      throw fileError(error, "write", path);
    }
  };
  const describe = (done: number): string => `labelled ${whole(done)} of ${whole(missing.length)}`;
  await inBatches(missing, BATCH, reporter, describe, async (batch) => {
    const fresh = await ask(
      model,
      batch.sort((a, b) => a.length - b.length),
    );
    save(fresh);
    for (const answer of fresh) answers.set(answer.text, answer);
  });
  return texts.map((text) => answers.get(text) as Answer);
}

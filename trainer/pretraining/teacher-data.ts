import type { ModelFile } from "../../shared/file/model-file.ts";
import { encodeCorpus } from "../corpus/corpus.ts";
import type { Lexicon } from "../corpus/lexicon.ts";
import type { OpenRun } from "../run/supervise.ts";
import { allowUpdate } from "../system/file-guard.ts";
import { AnswerCache } from "./answers.ts";
import type { Axes } from "./axes.ts";
import { type Chunk, readChunk, someOf, writeChunks } from "./chunks.ts";
import { axesOf } from "./record.ts";
import type { PretrainSettings } from "./settings.ts";
import { readChunkText, type TeacherData } from "./stage.ts";
import { openTeacher, type Teacher, type Unit } from "./teacher.ts";

/** The chunks that vocabularies are built from, about a million tokens, and the most that are dev data. */
const MOST_CHUNKS = { vocabularies: 100, dev: 8 };

async function teacherFor(name: string, unit: Unit, base?: ModelFile): Promise<{ teacher: Teacher; axes?: Axes }> {
  const flag = unit === "token" ? "--teacher" : "--sentence-teacher";
  const teacher = await openTeacher(name, unit, flag);
  return { teacher, axes: base && (await axesOf(base, teacher, flag)) };
}

/** Checks both teachers, copies the text into the cache, and has them answer what they have not answered before. */
export async function gatherTeacherData(
  opened: OpenRun,
  settings: PretrainSettings & { readonly teacher: string },
): Promise<Record<Unit, TeacherData>> {
  const { teacher: name, sentenceTeacher = name, sentenceData = [], cache = opened.folder.path } = settings;
  const teachers = [
    await teacherFor(name, "token", opened.earlier),
    await teacherFor(sentenceTeacher, "sentence", opened.earlier),
  ];
  allowUpdate(cache);
  const { encoding, skipInvalid } = settings;
  // Beside labelled data, the other reading options describe that data.
  const options = settings.gold?.length ? { encoding, skipInvalid } : settings;
  const given = someOf((await writeChunks(settings.dev, options, cache)).chunks, MOST_CHUNKS.dev);
  const textOf = (sources: readonly string[]): ReturnType<typeof writeChunks> =>
    writeChunks(sources, options, cache, settings.dev.length === 0);
  const token = await textOf(settings.data);
  const texts = { token, sentence: sentenceData.length > 0 ? await textOf(sentenceData) : token };

  const materials: TeacherData[] = [];
  for (const { teacher, axes } of teachers) {
    const { chunks, heldOut } = texts[teacher.unit];
    const dev = [...heldOut, ...given];
    const answers = await AnswerCache.open(teacher, cache, chunks, axes);
    await answers.fill([...dev, ...chunks], opened);
    materials.push({ answers, chunks, dev });
  }
  return { token: materials[0], sentence: materials[1] };
}

/** The tokens of a sample of the text. */
export async function lexiconOf(chunks: readonly Chunk[], keepRareWords: boolean): Promise<Lexicon> {
  const texts = await Promise.all(someOf(chunks, MOST_CHUNKS.vocabularies).map(readChunk));
  const examples = texts.flat().map((text) => ({ text, origin: { file: "", line: 1 } }));
  return encodeCorpus(examples, readChunkText, keepRareWords).lexicon;
}

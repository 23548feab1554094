import { SpanletError } from "../../errors.ts";
import type { Input, ModelFacts, PredictOptions, Tagger, Tagging } from "../../model.ts";
import type { Outputs } from "../../network/batch.ts";
import { floatsOf } from "../../onnx/tensor.ts";
import { runsOf, type Window } from "../../text/windows.ts";
import { checkRefusalOptions } from "../classes/answers.ts";
import type { ClassesHead } from "../classes/head.ts";
import type { Runtime, TokenRows } from "../kind.ts";
import { Decoder } from "./decoder.ts";
import { Document, type Readout, type TextHandling } from "./document.ts";
import { type TagsHead, transitionsName } from "./head.ts";
import type { InnerTagsHead } from "./inner-head.ts";
import { InnerLayer } from "./inner-layer.ts";
import { TagSet } from "./tag-set.ts";
import { TextClasses } from "./text-classes.ts";

/** A caller who passes one of these to `predict` means to hide something, so ignoring it would not be safe. */
const SELECTION_OPTIONS = ["redact", "labels", "minScore"];

function* windowsOfAll(documents: readonly Document[]): Generator<Window<Document>> {
  for (const document of documents) yield* document.windows();
}

function assembleTagger(
  facts: Omit<Tagger, "task" | "predict" | "predictMany">,
  readout: Readout,
  run: (windows: readonly Window[]) => Promise<Outputs>,
): Tagger {
  async function predictMany(inputs: readonly Input[], options: PredictOptions = {}): Promise<Tagging[]> {
    const misplaced = SELECTION_OPTIONS.find((name) => name in options);
    if (misplaced)
      throw new SpanletError(`predict does not take "${misplaced}". Call selectEntities, which filters and redacts.`);
    checkRefusalOptions(options, facts.canAbstain);
    const documents = inputs.map((input) => new Document(input, options, readout));
    for (const windows of runsOf(windowsOfAll(documents))) {
      const outputs = await run(windows);
      for (let sequence = 0, row = 0; sequence < windows.length; sequence++) {
        const window = windows[sequence];
        window.source.collect(window, outputs, sequence, row);
        row += window.to - window.from;
      }
    }
    return documents.map((document) => document.result());
  }

  return {
    task: "ner",
    ...facts,
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}

/** Puts tokens, windows, decoding and offsets around whatever gives each token a score for each tag. */
export const taggerOf = (facts: ModelFacts, decoder: Decoder, emit: TokenRows, handling: TextHandling = {}): Tagger =>
  assembleTagger(
    { labels: decoder.tags.labels, ...facts },
    { ...handling, name: "tags", decoder },
    async (windows) => ({ tags: await emit(windows) }),
  );

/** The tagger of a model file, with whatever inner layers and classes the file also has. */
export function createTagger(head: TagsHead, runtime: Runtime): Tagger {
  const { facts, tensors, featurizer, network, context, heads } = runtime;
  const transitions = head.crf ? floatsOf(tensors[transitionsName(head)]) : undefined;
  const decoder = new Decoder(new TagSet(head.labels), transitions);
  const innerHeads = heads.filter((one): one is InnerTagsHead => one.kind === "inner-tags");
  const classesHead = heads.find((one): one is ClassesHead => one.kind === "classes");
  const inner = innerHeads.length > 0 ? new InnerLayer(innerHeads, tensors) : undefined;
  const classes = classesHead && new TextClasses(classesHead, runtime, decoder.tags, head.byClass, transitions);
  const { gaps, cuts } = featurizer.spec;
  return assembleTagger(
    {
      labels: [...new Set([head, ...innerHeads].flatMap(({ labels }) => labels))],
      ...facts,
      ...(inner && { nested: true }),
      ...(classesHead && { classes: classesHead.labels, canAbstain: classesHead.abstention !== undefined }),
    },
    { ...head, gaps, cuts, decoder, inner, classes },
    async (windows) => {
      const batch = featurizer.batchOf(windows);
      return network.run(context ? { ...batch, context: await context(windows) } : batch);
    },
  );
}

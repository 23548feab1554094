import { SpanletError } from "../../shared/errors.ts";
import { BERT_HEADS, isBertFamily, requireBertFamily, SAFETENSORS } from "./bert.ts";
import { type Config, findPipeline } from "./config.ts";
import { BUILT_PRECISIONS, HUB, PRECISIONS, partsOf } from "./names.ts";
import { TOKENIZER_FILES, tokenizerFilesAmong } from "./tokenizer.ts";

/** Where a model's parts lie among the files of its folder or repository. */
export interface Layout {
  /** The hub's convention is `onnx`. The exporter uses none. */
  readonly subfolder: string;
  /** The first graph's file, without precision or extension. */
  readonly stem: string;
  /** The graphs, and the files that hold the weights of those over 2 GB. */
  readonly weights: string[];
}

export function exportAdvice(name: string, config: Config): string {
  const [source] = partsOf(name);
  const model = source.startsWith(HUB) ? source.slice(HUB.length).replace(/@.*/, "") : source;
  const task = findPipeline(config)?.exported ?? "feature-extraction";
  return (
    `Export it, and name the new FOLDER instead:\n  pip install "optimum-onnx[onnxruntime]"\n` +
    `  optimum-cli export onnx --model ${model} --task ${task} FOLDER`
  );
}

function layoutAt(files: readonly string[], config: Config, suffix: string): Layout | undefined {
  const writes = config.is_encoder_decoder && findPipeline(config)?.task === "summarize";
  const choices = writes ? [["encoder_model", "decoder_model_merged"]] : [["model"], ["decoder_model_merged"]];
  for (const stems of choices) {
    for (const subfolder of ["onnx", ""]) {
      const graphs = stems.map((stem) => `${subfolder && `${subfolder}/`}${stem}${suffix}.onnx`);
      if (!graphs.every((graph) => files.includes(graph))) continue;
      const weights = files.filter((file) => graphs.includes(file.replace(/[._]data(_\d+)?$/, ""))).sort();
      return { subfolder, stem: stems[0], weights };
    }
  }
  return undefined;
}

/** The files from which Spanlet builds a model of the BERT family itself, or nothing if some are missing. */
export function sourcesAmong(files: readonly string[], config: Config): string[] | undefined {
  const tokenizer = tokenizerFilesAmong(files, config.model_type === "bert");
  return tokenizer && files.includes(SAFETENSORS) ? [...tokenizer, SAFETENSORS] : undefined;
}

/** Whether a model runs from its safetensors: it can, and has no whole export in the precision that is asked for. */
export function isBuiltHere(name: string, files: readonly string[], config: Config, head: string): boolean {
  const precision = partsOf(name)[1];
  const exported =
    layoutAt(files, config, PRECISIONS[precision]) && TOKENIZER_FILES.every((one) => files.includes(one));
  const suits = isBertFamily(config) && BERT_HEADS.includes(head) && BUILT_PRECISIONS.includes(precision);
  return !exported && suits && sourcesAmong(files, config) !== undefined;
}

export function requireSources(name: string, files: readonly string[], config: Config): string[] {
  requireBertFamily(name, config);
  const sources = sourcesAmong(files, config);
  if (sources) return sources;
  const missing = files.includes(SAFETENSORS) ? TOKENIZER_FILES[0] : SAFETENSORS;
  throw new SpanletError(
    `${name} has no ${missing}, which fine-tuning needs. If it is an ONNX export, name the model that it was made from. ` +
      "Otherwise, write it and its tokenizer to a folder with Python's save_pretrained, and name that.",
  );
}

export function layoutOf(name: string, files: readonly string[], config: Config): Layout {
  const [source, precision] = partsOf(name);
  const layout = layoutAt(files, config, PRECISIONS[precision]);
  if (!layout) {
    const others = Object.entries(PRECISIONS).filter(([, suffix]) => layoutAt(files, config, suffix));
    if (others.length === 0) throw new SpanletError(`${source} has no ONNX weights. ${exportAdvice(name, config)}`);
    const names = others.map(([other]) => `${source}:${other}`);
    throw new SpanletError(`${source} has no ${precision} weights. Use one of: ${names.join(", ")}.`);
  }
  const missing = TOKENIZER_FILES.find((file) => !files.includes(file));
  if (missing) throw new SpanletError(`${source} has no ${missing}. ${exportAdvice(name, config)}`);
  return layout;
}

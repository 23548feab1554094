import { SpanletError } from "../../shared/errors.ts";
import { type Config, findPipeline } from "./config.ts";
import { HUB, PRECISIONS, partsOf } from "./names.ts";

/** Where a model's parts lie among the files of its folder or repository. */
export interface Layout {
  /** The hub's convention is `onnx`. The exporter uses none. */
  readonly subfolder: string;
  /** The first graph's file, without precision or extension. */
  readonly stem: string;
  /** The graphs, and the files that hold the weights of those over 2 GB. */
  readonly weights: string[];
}

export const TOKENIZER_FILES = ["tokenizer.json", "tokenizer_config.json"];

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

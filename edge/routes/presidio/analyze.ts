import { rounded } from "../../../shared/input.ts";
import type { Tagger } from "../../../shared/model.ts";
import { hiddenSpans } from "../../../shared/rules/select.ts";
import { offsetConverter } from "../../../shared/text/offsets.ts";
import { quoted, refusal } from "../../http/errors.ts";
import { typesIn, typesOf } from "./entity-types.ts";
import type { AnalyzeRequest, AnalyzerResult } from "./request.ts";

export const supportedTypes = (labels: readonly string[]): string[] => [...new Set(labels.flatMap(typesOf))];

export function checkLanguage(asked: string | undefined, spoken: string | undefined): void {
  const primary = (tag: string): string => tag.toLowerCase().split("-")[0];
  // `mul` is the tag for several languages.
  if (asked === undefined || !spoken || spoken === "mul" || primary(asked) === primary(spoken)) return;
  throw refusal(422, `This model is for the language "${spoken}", and not for ${quoted(asked)}. Use another model.`);
}

/** An option that was passed over would leave in a text what its caller believes to be found. */
function refuseUnsupported(request: AnalyzeRequest, { labels }: Tagger): void {
  const unsupported: [given: unknown, what: string, fix: string][] = [
    [request.ad_hoc_recognizers?.length, '"ad_hoc_recognizers"', "Put their patterns in the model's rules file."],
    [request.context?.length, '"context"', "Put those words in the text, where the model reads them."],
    [request.return_decision_process, '"return_decision_process"', "Leave it out."],
    [(request.allow_list_match ?? "exact") !== "exact", 'This "allow_list_match"', 'Use "exact", or an O rule.'],
  ];
  const [, what, fix] = unsupported.find(([given]) => given) ?? [];
  if (what) throw refusal(422, `${what} is not supported. ${fix}`);
  const supported = supportedTypes(labels);
  const unknown = request.entities?.find((type) => !supported.includes(type));
  if (unknown === undefined) return;
  throw refusal(
    422,
    `This model does not find ${quoted(unknown)}. Add a rule for it, or use: ${supported.join(", ")}.`,
  );
}

/** For each text, what redaction would hide, in code points. */
export async function analyze(tagger: Tagger, texts: string[], request: AnalyzeRequest): Promise<AnalyzerResult[][]> {
  checkLanguage(request.language, tagger.about?.language);
  refuseUnsupported(request, tagger);
  // As in Presidio, an empty list asks for every type.
  const wanted = new Set(request.entities?.length ? request.entities : supportedTypes(tagger.labels));
  const allowed = new Set(request.allow_list);
  const redact = tagger.labels.filter((label) => typesOf(label).some((type) => wanted.has(type)));
  const found = await hiddenSpans(tagger, texts, { redact, minScore: request.score_threshold ?? 0 });
  return texts.map((text, i) => {
    const types = typesIn(text, found[i]);
    const convert = offsetConverter(text, "codepoint");
    return found[i].flatMap(({ start, end, score = 1 }, at) => {
      if (!wanted.has(types[at]) || allowed.has(text.slice(start, end))) return [];
      const range = { start: convert(start), end: convert(end) };
      return { entity_type: types[at], ...range, score: rounded(score), analysis_explanation: null };
    });
  });
}

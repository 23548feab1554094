import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Classifier, Tagger } from "../../../shared/model.ts";
import { quoted, refusal } from "../../http/errors.ts";

/** A `<Labels>` or `<Choices>` of a labelling interface, and the `<Text>` that it is for. */
export interface Control {
  readonly type: ControlType;
  readonly from_name: string;
  readonly to_name: string;
  /** The key of the text in a task's data. */
  readonly key: string;
  readonly multiple: boolean;
  /** What the project calls each of the model's labels. It has no place for the others. */
  readonly names: ReadonlyMap<string, string>;
}

type ControlType = "labels" | "choices";

/** Label Studio reads the names of tags and attributes in any case. */
const isTag = (element: XmlElement, name: string): boolean => element.name.toLowerCase() === name;

/** Each region of a reply repeats the names that it is given. */
const LONGEST_ATTRIBUTE = 500;

function attribute({ attributes }: XmlElement, name: string): string {
  const value = Object.entries(attributes).find(([key]) => key.toLowerCase() === name)?.[1] ?? "";
  if (value.length <= LONGEST_ATTRIBUTE) return value;
  throw refusal(
    422,
    `In the labelling interface, ${quoted(value)} is over ${LONGEST_ATTRIBUTE} characters. Shorten it.`,
  );
}

const childrenOf = ({ children }: XmlElement): XmlElement[] => children.filter((child) => child instanceof XmlElement);

function elementsOf(xml: string): XmlElement[] {
  try {
    const elements = [parseXml(xml.trim(), { ignoreUndefinedEntities: true }).root as XmlElement];
    for (const element of elements) for (const child of childrenOf(element)) elements.push(child);
    return elements;
  } catch (error) {
    const [cause] = (error as Error).message.slice(0, 200).split("\n");
    throw refusal(422, `"label_config" is not valid XML: ${cause}. Correct the project's labelling interface.`);
  }
}

/** An option stands for the label of the same name in any case, and for those in its `predicted_values`. */
function namesOf(control: XmlElement, labels: readonly string[]): Map<string, string> {
  // With `value="$options"` each task brings its own.
  if (attribute(control, "value") !== "") return new Map(labels.map((label) => [label, label]));
  const stored = new Map<string, string>();
  for (const option of childrenOf(control)) {
    const [value, alias] = [attribute(option, "value"), attribute(option, "alias")];
    for (const name of [value, alias, ...attribute(option, "predicted_values").split(",")]) {
      stored.set(name.trim().toLowerCase(), alias || value);
    }
  }
  const named = labels.map((label): [string, string] => [label, stored.get(label.toLowerCase()) ?? ""]);
  return new Map(named.filter(([, name]) => name !== ""));
}

/** The control of a type that has a place for most of a model's labels, or the refusal to give if there is none. */
function controlFor(elements: readonly XmlElement[], type: ControlType, labels: readonly string[]): Control | Error {
  const texts = new Map(elements.filter((one) => isTag(one, "text")).map((one) => [attribute(one, "name"), one]));
  const [best] = elements
    .filter((element) => isTag(element, type) && texts.has(attribute(element, "toname")))
    .filter((element) => attribute(element, "perregion") !== "true")
    .map((element) => ({ element, names: namesOf(element, labels) }))
    .sort((a, b) => b.names.size - a.names.size);
  const tag = type === "labels" ? "Label" : "Choice";
  if (!best) return refusal(422, `The labelling interface has no <${tag}s> whose toName is a <Text>. Add one.`);
  const { element, names } = best;
  if (names.size === 0) {
    const example = `<${tag} value="Your name for it" predicted_values="${labels[0]}"/>`;
    return refusal(422, `The labelling interface has none of ${labels.join(", ")}. Add them, or map them: ${example}.`);
  }
  const to_name = attribute(element, "toname");
  const text = texts.get(to_name) as XmlElement;
  if (attribute(text, "valuetype") === "url") {
    throw refusal(
      422,
      `The <Text> ${quoted(to_name)} is loaded from a URL. Import the texts themselves into the tasks.`,
    );
  }
  const key = attribute(text, "value").replace(/^\$/, "");
  return {
    type,
    from_name: attribute(element, "name"),
    to_name,
    key,
    multiple: attribute(element, "choice") === "multiple",
    names,
  };
}

/** The controls that a model fills, all for one text. A model with both heads needs a control for only one of them. */
export function controlsFor(xml: string, model: Tagger | Classifier): Control[] {
  const elements = elementsOf(xml);
  const found = [controlFor(elements, model.task === "ner" ? "labels" : "choices", model.labels)];
  if (model.task === "ner" && model.classes) found.push(controlFor(elements, "choices", model.classes));
  const controls = found.filter((one): one is Control => !(one instanceof Error));
  if (controls.length === 0) throw found[0];
  return controls.filter(({ key }) => key === controls[0].key);
}

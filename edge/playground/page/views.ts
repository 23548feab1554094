// A reply as it is shown.

import type { Classification, Entity, ScoredLabel } from "../../../shared/model.ts";
import { markSpans } from "../../../shared/text/mark-spans.ts";
import type { PredictReply } from "../../index.ts";
import { element, note } from "./dom.ts";

/** The most classes that are shown: by themselves, and above entities. */
const MOST_BARS = { alone: 10, withEntities: 3 };

/** Steps of this angle keep the colours of any number of labels apart. */
const GOLDEN_ANGLE = 137.5;

const percent = (score: number, digits = 0): string => `${(100 * score).toFixed(digits)}%`;

/** An element in the colour of a model's label, which is given by its place among them. */
export function markOf(tag: string, label: number, ...children: (Node | string)[]): HTMLElement {
  const mark = element(tag, "mark", ...children);
  mark.style.setProperty("--hue", String(150 + GOLDEN_ANGLE * label));
  return mark;
}

function highlighted(text: string, entities: readonly Entity[], labels: readonly string[]): HTMLElement {
  // Each mark is padded by the depth of those inside it, so that its edge shows around them.
  const depths = new Map<string | HTMLElement, number>();
  const depthOf = (pieces: (string | HTMLElement)[]): number =>
    pieces.reduce<number>((most, piece) => Math.max(most, depths.get(piece) ?? 0), 0);
  const pieces = markSpans<Entity, HTMLElement>(text, entities, ({ label, score }, inside) => {
    const mark = markOf("mark", labels.indexOf(label), ...inside, element("small", "", `${label} ${percent(score)}`));
    mark.style.setProperty("--inside", String(depthOf(inside)));
    depths.set(mark, depthOf(inside) + 1);
    return mark;
  });
  const prose = element("p", "prose");
  prose.dir = "auto";
  prose.style.setProperty("--depth", String(Math.max(1, depthOf(pieces))));
  for (const piece of pieces) prose.append(piece);
  return prose;
}

function bars(scored: readonly ScoredLabel[], chosen: readonly (string | null)[]): HTMLElement {
  const cells = scored.flatMap(({ label, score }) => {
    const kind = chosen.includes(label) ? "chosen" : "";
    const bar = element("span", kind ? "bar filled" : "bar");
    bar.style.setProperty("--share", percent(score, 1));
    return [element("span", kind, label), bar, element("span", "share", percent(score, 1))];
  });
  return element("div", "bars", ...cells);
}

function classView({ label, labels, selected }: Classification, most: number): HTMLElement[] {
  if (labels.length === 0) return [note("A blank text has no class.")];
  const shown = bars(labels.slice(0, Math.max(most, selected?.length ?? 0)), selected ?? [label]);
  if (label !== null && selected?.length !== 0) return [shown];
  const [verdict, reason] =
    label === null
      ? ["No class: the model abstains.", " The text is unlike those that it was trained on. It would have guessed:"]
      : ["No class applies.", " These came nearest:"];
  return [element("p", "verdict", element("strong", "", verdict), reason), shown];
}

export function viewOf(reply: PredictReply, text: string, labels: readonly string[]): HTMLElement[] {
  if ("entities" in reply) {
    const view = [highlighted(text, reply.entities, labels)];
    if (reply.entities.length === 0 && text.trim() !== "") view.push(note("No entities found."));
    if (!("labels" in reply)) return view;
    return [
      element("h3", "", "Class"),
      ...classView(reply, MOST_BARS.withEntities),
      element("h3", "", "Entities"),
      ...view,
    ];
  }
  if ("labels" in reply) return classView(reply, MOST_BARS.alone);
  if ("fills" in reply) {
    const words = reply.fills.map(({ text: label, score }) => ({ label, score }));
    return [bars(words, [words[0]?.label])];
  }
  if (!("start" in reply)) return [];
  const label = "Answer";
  return [reply.text ? highlighted(text, [{ ...reply, label }], [label]) : note("No answer found.")];
}

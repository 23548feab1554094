// Corpora name the same few people again and again, and always with capitals. Users' messages name anyone, in any case.

import { allFakers } from "@faker-js/faker";
import { Random } from "../../shared/random.ts";
import type { Span } from "../../shared/text/schemes.ts";
import type { Example } from "../../trainer/data/example.ts";

const LOCALES = [
  ...["en_US", "en_IN", "en_IN", "en_NG", "en_GH", "en_ZA", "id_ID", "vi", "tr"],
  ...["de", "fr", "es", "pt_BR", "it", "nl", "sv", "fi", "pl", "ro", "hu"],
] as (keyof typeof allFakers)[];

const LOWER_CASE_SHARE = 0.35;

const random = new Random("renamed");

for (const locale of LOCALES) allFakers[locale].seed(1);

function anyName(isWhole: boolean): string {
  const { person } = allFakers[LOCALES[random.below(LOCALES.length)]];
  const [first, last] = [person.firstName(), person.lastName()];
  const whole = [`${first} ${last}`, `${first[0]}. ${last}`, `${first}-${person.firstName()} ${last}`];
  const forms = isWhole ? [...new Array(2).fill(whole[0]), ...whole] : [first, first, last, whole[0]];
  return forms[random.below(forms.length)];
}

/** A copy of each text that names people, with other names. A first and a last name side by side count as one. */
export function renamed(examples: readonly Example[]): Example[] {
  return examples.flatMap(({ text, spans = [], origin }) => {
    if (!spans.some(({ label }) => label === "PER")) return [];
    const lower = random.float() < LOWER_CASE_SHARE;
    const moved: Span[] = [];
    let [copy, at] = ["", 0];
    for (const { start, end, label } of spans) {
      const [between, own] = [text.slice(at, start), text.slice(start, end)];
      at = end;
      if (label === "PER" && between === " " && moved.at(-1)?.label === "PER") continue;
      const continues = spans.some((next) => next.label === "PER" && next.start === end + 1);
      const name = label === "PER" ? anyName(continues || own.includes(" ")) : own;
      copy += between;
      const from = copy.length;
      copy += lower && label === "PER" ? name.toLowerCase() : name;
      moved.push({ start: from, end: copy.length, label });
    }
    return { text: copy + text.slice(at), spans: moved, origin };
  });
}

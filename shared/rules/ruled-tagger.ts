import { textOf } from "../input.ts";
import type { Input, Tagger } from "../model.ts";
import type { ChecksumName, RecogniserName, Recognisers } from "../recognisers/names.ts";
import { unionOf } from "../redaction/redact.ts";
import { GivenTokens } from "../text/given-tokens.ts";
import { ALL_FOUND, type Found, type RuledOptions, type RuledTagging, withEntities } from "./entities.ts";
import { type Action, type Finder, type Match, NO_ENTITY } from "./match.ts";
import { outside, resolveOverlaps } from "./overlaps.ts";
import { type PhraseAction, phraseFinder } from "./phrases.ts";
import type { Program } from "./regex/program.ts";
import { searcher } from "./regex/search.ts";
import { Views } from "./views.ts";

export interface RegexRule extends Action, Required<Pick<Finder, "unfolded">> {
  readonly program: Program;
  /** A match counts only if it passes this. */
  readonly checksum?: ChecksumName;
}

export interface RecogniserRule extends Action {
  readonly recogniser: RecogniserName;
}

/** A rules file as plain data, which a build can store. */
export interface CompiledRules {
  /** What the phrases do. */
  readonly actions: readonly PhraseAction[];
  readonly phrases: ArrayBuffer;
  readonly regexes: readonly RegexRule[];
  readonly recognisers: readonly RecogniserRule[];
}

/** Whether following these rules takes the `recognisers` of `shared/recognisers`, with their libraries. */
export const needsRecognisers = ({ recognisers, regexes }: CompiledRules): boolean =>
  recognisers.length > 0 || regexes.some(({ checksum }) => checksum !== undefined);

function regexFinder(rule: RegexRule, library: Recognisers): Finder {
  const search = searcher(rule.program);
  const passes = rule.checksum && library.checksums[rule.checksum];
  return {
    unfolded: rule.unfolded,
    find: (text, report) =>
      search(text, (start, end) => {
        if (!passes || passes(text.slice(start, end))) report(start, end, rule);
      }),
  };
}

function recogniserFinder(rule: RecogniserRule, library: Recognisers): Finder {
  const recognise = library.recognisers[rule.recogniser];
  return {
    unfolded: "",
    find: (text, report) =>
      recognise(text, (start, end, score, recogniser = rule.recogniser) =>
        report(start, end, { ...rule, score, recogniser }),
      ),
  };
}

function matchesIn(input: Input, text: string, finders: readonly Finder[]): Match[] {
  const views = new Views(text);
  const found = ([] as Match[]).concat(...finders.map((finder) => views.search(finder)));
  if (typeof input === "string") return found;
  const given = new GivenTokens(input.tokens);
  return found.flatMap((match) => given.widen(match) ?? []);
}

/** Entities do not say which recogniser found them, so each takes that from a span with its start and label. */
function withRecognisers(entities: readonly Found[], spans: readonly Found[]): Found[] {
  const recognised = new Map(spans.map((span) => [span.start, span]));
  return entities.map((entity) => {
    const { label, recogniser } = recognised.get(entity.start) ?? {};
    return label === entity.label ? { ...entity, recogniser } : entity;
  });
}

/**
 * A tagger that also follows rules. It needs neither the schema library nor RE2, which only compile them, and it needs
 * the `library` only if `needsRecognisers` says so.
 */
export function ruledTagger(tagger: Tagger, rules: CompiledRules, library?: Recognisers): Tagger {
  const { actions, phrases, regexes, recognisers } = rules;
  const finders = [
    ...regexes.map((rule) => regexFinder(rule, library as Recognisers)),
    ...recognisers.map((rule) => recogniserFinder(rule, library as Recognisers)),
  ];
  if (actions.length > 0) finders.unshift({ find: phraseFinder(phrases, actions) });

  function follow(input: Input, tagging: RuledTagging, options: RuledOptions): RuledTagging {
    const text = textOf(input);
    const matches = matchesIn(input, text, finders);
    const { entities, exempt, losers } = resolveOverlaps(tagging.entities, matches, text);
    if (!options[ALL_FOUND]) return withEntities(tagging, entities, input, options.offsets);
    // If the tagger has rules of its own, what lost to those counts too.
    const inner = tagging[ALL_FOUND];
    const rest: Found[] = outside(losers.concat(inner?.found ?? []), exempt, text);
    const found = withRecognisers(
      entities,
      [matches, rest].flatMap((spans) => spans.filter((span) => span.recogniser)),
    ).concat(rest);
    const findings = { found, exempt: unionOf(exempt.concat(inner?.exempt ?? [])) };
    return { ...withEntities(tagging, entities, input), [ALL_FOUND]: findings };
  }

  async function predictMany(inputs: readonly Input[], options: RuledOptions = {}): Promise<RuledTagging[]> {
    const taggings = await tagger.predictMany(inputs, { ...options, offsets: "utf16" });
    return taggings.map((tagging, i) => follow(inputs[i], tagging, options));
  }

  const added = [...actions, ...regexes, ...recognisers]
    .map(({ label }) => label)
    .filter((label) => label !== NO_ENTITY);
  return {
    ...tagger,
    labels: [...new Set([...tagger.labels, ...added])],
    predictMany,
    predict: async (input, options) => (await predictMany([input], options))[0],
  };
}

import { outerFirst } from "../../../shared/heads/tags/nesting.ts";
import { next } from "../../../shared/text/characters.ts";
import { refusal } from "../../http/errors.ts";
import type { AnalyzerResult, AnonymizeRequest, Operator } from "./request.ts";

interface Item extends AnalyzerResult {
  readonly text: string;
  readonly operator: Operator["type"];
}

const SALT_BYTES = 32;

async function hashed(value: string, { hash_type, salt }: Extract<Operator, { type: "hash" }>): Promise<string> {
  // Without a salt of the caller's, each value gets a random one, so that no guess can be checked.
  const salted = new Blob([value, salt ?? crypto.getRandomValues(new Uint8Array(SALT_BYTES))]);
  const digest = await crypto.subtle.digest(hash_type === "sha512" ? "SHA-512" : "SHA-256", await salted.arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function masked(value: string, { masking_char, chars_to_mask, from_end }: Extract<Operator, { type: "mask" }>): string {
  const characters = [...value];
  const count = Math.max(0, Math.min(characters.length, chars_to_mask));
  const start = from_end ? characters.length - count : 0;
  return characters.fill(masking_char, start, start + count).join("");
}

function operate(value: string, type: string, operator: Operator): string | Promise<string> {
  switch (operator.type) {
    case "replace":
      return operator.new_value || `<${type}>`;
    case "mask":
      return masked(value, operator);
    case "hash":
      return hashed(value, operator);
    default:
      return operator.type === "keep" ? value : "";
  }
}

/** Results of one type that overlap become one, and one that lies inside another, or ties and scores less, is dropped. */
function withoutConflicts(results: readonly AnalyzerResult[]): AnalyzerResult[] {
  const merged: AnalyzerResult[] = [];
  const lastOfType = new Map<string, AnalyzerResult>();
  for (const result of results.toSorted(outerFirst)) {
    const last = lastOfType.get(result.entity_type);
    if (last && result.start < last.end) {
      Object.assign(last, { end: Math.max(last.end, result.end), score: Math.max(last.score, result.score) });
    } else lastOfType.set(result.entity_type, merged[merged.push({ ...result }) - 1]);
  }
  const kept: AnalyzerResult[] = [];
  for (const result of merged.reverse().sort((a, b) => outerFirst(a, b) || b.score - a.score)) {
    if (result.end > (kept.at(-1)?.end ?? -1)) kept.push(result);
  }
  return kept;
}

/** Reads a text by code points, from its start to its end. */
function readerOf(text: string): (end: number) => string {
  let [units, points] = [0, 0];
  return (end) => {
    const start = units;
    for (; points < end && units < text.length; points++) units = next(text, units);
    return text.slice(start, units);
  };
}

function lengthOf(text: string): number {
  let length = 0;
  for (const _ of text) length++;
  return length;
}

/** Applies the operators as Presidio's anonymiser does. The items lie in the new text, and the last comes first. */
export async function anonymize(request: AnonymizeRequest): Promise<{ text: string; items: Item[] }> {
  const length = lengthOf(request.text);
  const stray = request.analyzer_results.find(({ start, end }) => start > end || end > length);
  if (stray) {
    throw refusal(422, `The result from ${stray.start} to ${stray.end} is not in a text of ${length} code points.`);
  }
  const operators = new Map(Object.entries(request.anonymizers ?? {}));
  const results = withoutConflicts(request.analyzer_results);
  const readUpTo = readerOf(request.text);
  const parts: string[] = [];
  const items: Item[] = [];
  let written = 0;
  let before = readUpTo(results[0]?.start ?? length);
  for (let i = 0, value = ""; i < results.length; i++) {
    const { entity_type, end, score } = results[i];
    const following = results.at(i + 1);
    // Of two results that cross, the later one takes what they share.
    value += readUpTo(Math.min(end, following?.start ?? end));
    const after = readUpTo(following?.start ?? length);
    if (following?.entity_type === entity_type && /^ +$/.test(after)) {
      value += after;
      continue;
    }
    const operator = operators.get(entity_type) ?? operators.get("DEFAULT") ?? { type: "replace" };
    const text = await operate(value, entity_type, operator);
    const start = written + lengthOf(before);
    written = start + lengthOf(text);
    parts.push(before, text);
    items.push({ start, end: written, entity_type, text, operator: operator.type, score });
    [before, value] = [after, ""];
  }
  return { text: parts.join("") + before, items: items.reverse() };
}

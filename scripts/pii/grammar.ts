// A probabilistic grammar. In its files `## name` opens a rule, each further line is one way to write it, and `3* ` before
// a line makes it three times as likely. A line that begins with `|` lists many short ways. Within a line:
//
//   {name}            another rule, or a function        {a|b|}     one of these, which may be empty
//   {ID=text}         an entity with this label          {^text}    the text with a capital; {^^text} all in capitals
//   {@lorem.word}     a value from Faker                 {2-5x text}  from two to five times over
//   {~AA-#<4-6>}      a code: see `CLASSES`              \n \t \{ \} \| \\   a line break, a tab, and those characters

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { between, pick, times } from "./chance.ts";
import { mark } from "./marked.ts";

export type Writer = () => string;

const [DIGITS, LOWER] = ["0123456789", "abcdefghijklmnopqrstuvwxyz"];
const UPPER = LOWER.toUpperCase();

const CLASSES: Readonly<Record<string, string>> = {
  "#": DIGITS,
  "%": DIGITS.slice(1),
  A: UPPER,
  a: LOWER,
  "*": UPPER + DIGITS + DIGITS,
  h: `${DIGITS}abcdef`,
  b: DIGITS + LOWER + UPPER,
  "!": "!@#$%^&*_+-?.=",
  "?": `${DIGITS}${LOWER}${UPPER}!@#$%^&*()_+`,
};

export const code = (pattern: string): string =>
  pattern.replace(/([#%Aa*hb!?])(?:<(\d+)(?:-(\d+))?>)?/g, (_, kind: string, least = 1, most = least) =>
    times(between(Number(least), Number(most)), () => pick(CLASSES[kind])).join(""),
  );

export const capitalised = (text: string): string => text.replace(/[\p{L}\d]/u, (first) => first.toUpperCase());

/** Cuts a template at the marks that lie outside all braces: `|`, or else the outermost braces themselves. */
function split(template: string, at: "|" | "{"): string[] {
  const parts = [""];
  let depth = 0;
  for (const [sign] of template.matchAll(/\\.|./gsu)) {
    if (sign === "}") depth--;
    if (depth === 0 && (at === "|" ? sign === "|" : sign === "{" || sign === "}")) parts.push("");
    else parts[parts.length - 1] += sign;
    if (sign === "{") depth++;
  }
  if (depth !== 0) throw new Error(`The braces do not match in: ${template}`);
  return parts;
}

const unescaped = (text: string): string =>
  text.replace(/\\(.)/g, (_, sign) => ({ n: "\n", t: "\t" })[sign as "n"] ?? sign);

export class Grammar {
  private readonly rules = new Map<string, Writer[]>();

  /** Reads the rules in a folder. `fake` answers for `{@…}`. */
  constructor(
    folder: string,
    private readonly fake: (expression: string) => string,
  ) {
    for (const file of readdirSync(folder).sort()) {
      for (const rule of readFileSync(join(folder, file), "utf8").split(/^## /m).slice(1)) {
        const [name, ...lines] = rule.split("\n").filter(Boolean);
        if (this.rules.has(name)) throw new Error(`${file} has a second rule named ${name}.`);
        this.rules.set(
          name,
          lines.flatMap((line) => this.waysOf(line)),
        );
      }
    }
  }

  define(functions: Readonly<Record<string, Writer>>): void {
    for (const [name, write] of Object.entries(functions)) this.rules.set(name, [write]);
  }

  /** One text from a rule, with its entities marked. */
  write(name: string): string {
    const ways = this.rules.get(name);
    if (!ways) throw new Error(`The grammar has no rule named ${name}.`);
    return pick(ways)();
  }

  private waysOf(line: string): Writer[] {
    if (line[0] === "|") return split(line.slice(1), "|").map((way) => this.sequence(way));
    const [, weight = "1", template] = /^(?:(\d+)\* )?(.*)$/.exec(line) as RegExpExecArray;
    return new Array<Writer>(Number(weight)).fill(this.sequence(template));
  }

  private sequence(template: string): Writer {
    const parts = split(template, "{").map((part, i) => (i % 2 === 0 ? unescaped(part) : this.braced(part)));
    return () => parts.map((part) => (typeof part === "string" ? part : part())).join("");
  }

  private braced(content: string): Writer {
    const choices = split(content, "|");
    if (choices.length > 1) {
      const ways = choices.map((choice) => this.sequence(choice));
      return () => pick(ways)();
    }
    if (content[0] === "~") return () => code(content.slice(1));
    if (content[0] === "@") return () => this.fake(content.slice(1));
    const [prefix, label, least, most] = /^(?:([A-Z]+)=|(\d+)-(\d+)x |\^\^?)/.exec(content) ?? [];
    if (!prefix) return () => this.write(content);
    const inner = this.sequence(content.slice(prefix.length));
    if (label) return () => mark(label, inner());
    if (least) return () => times(between(Number(least), Number(most)), inner).join("");
    return () => (prefix === "^" ? capitalised(inner()) : inner().toUpperCase());
  }
}

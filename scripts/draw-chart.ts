// Draws accuracy against speed, from the benchmark's table of taggers or from a page that holds it.
//
//   npx tsx scripts/draw-chart.ts < docs/speed.md > docs/chart.svg

import { text } from "node:stream/consumers";
import { extent, nice, range, ticks } from "d3-array";
import { html } from "hono/html";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [720, 380, 64, 24, 44, 56];

const [table] = /^\| Tagger +\| +Span F1 \| +Tokens\/s \|\n(?:\|.*\n?)+/m.exec(await text(process.stdin)) ?? [];
if (!table) throw new Error("The input lacks the table that `npm run bench -- taggers` prints.");
const taggers = table
  .trim()
  .split("\n")
  .slice(2)
  .map((row) => {
    const [, name, f1, rate] = row.split("|").map((cell) => cell.trim());
    return { name, f1: Number(f1), power: Math.log10(Number(rate.replaceAll(",", ""))), rate };
  });

const [slowest = 0, fastest = 0] = extent(taggers, ({ power }) => power);
const [worst = 0, best = 0] = extent(taggers, ({ f1 }) => f1);
const [left, right] = [Math.floor(slowest), Math.ceil(fastest)];
const [low, high] = nice(worst - 1, best + 1, 6);
const x = (power: number): number => Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * (power - left)) / (right - left));
const y = (f1: number): number => Math.round(HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * (f1 - low)) / (high - low));

const columns = range(left, right + 1).map(
  (power) => html`<line x1="${x(power)}" x2="${x(power)}" y1="${TOP}" y2="${y(low)}"/>
<text x="${x(power)}" y="${y(low) + 20}" text-anchor="${power === right ? "end" : "middle"}">${(10 ** power).toLocaleString("en")}</text>\n`,
);
const rows = ticks(low, high, 6).map(
  (f1) => html`<line x1="${LEFT}" x2="${x(right)}" y1="${y(f1)}" y2="${y(f1)}"/>
<text x="${LEFT - 8}" y="${y(f1) + 5}" text-anchor="end">${f1}</text>\n`,
);

// From the top down, each label keeps clear of the one before it.
let above = 0;
const points = taggers
  .toSorted((a, b) => b.f1 - a.f1)
  .map(({ name, f1, power, rate }) => {
    const side = x(power) > WIDTH / 2 ? -1 : 1;
    above = Math.max(y(f1) + 5, above + 17);
    return html`<g class="${name.startsWith("Spanlet") ? "ours" : "peer"}"><circle r="6" cx="${x(power)}" cy="${y(f1)}"/>
<text x="${x(power) + 12 * side}" y="${above}" text-anchor="${side > 0 ? "start" : "end"}">${name}: ${f1.toFixed(1)} at ${rate}</text></g>\n`;
  });

const TITLE = "Accuracy against speed on CoNLL-2003, on one core";
console.log(
  String(html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" font-family="system-ui, sans-serif" font-size="14" fill="#57606a">
<title>${TITLE}</title>
<style>line { stroke: #e3e6ea; } .ours { fill: #0a58ca; } .peer { fill: #24292f; }</style>
<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>
<text class="peer" x="${LEFT}" y="26" font-size="16" font-weight="600">${TITLE}</text>
<text x="${x((left + right) / 2)}" y="${HEIGHT - 12}" text-anchor="middle">Tokens a second, on a logarithmic scale</text>
<text transform="translate(20 ${y((low + high) / 2)}) rotate(-90)" text-anchor="middle">Span F1</text>
${columns}${rows}${points}</svg>`),
);

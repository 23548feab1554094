import { extent, nice, ticks, transpose } from "d3-array";
import { html } from "hono/html";
import type { Markup } from "../../evaluation/report/page.ts";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM, EDGE] = [420, 230, 58, 24, 26, 12];
const TICKS = 5;
/** More points than this are drawn as a line alone. */
const MOST_DOTS = 40;

export const CHART_STYLES = `
.charts { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr)); }
svg { width: 100%; max-width: 36rem; font-size: 13px; fill: var(--faint); }
svg line { stroke: var(--rule); }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
svg circle { fill: var(--accent); }
svg .marker { fill: var(--good); font-weight: 600; }
svg .marker line { stroke: var(--good); stroke-dasharray: 4 3; }
`;

/** `x` is a count, of epochs or of steps. */
export type Point = readonly [x: number, y: number];

export interface Marker {
  readonly x: number;
  readonly text: string;
}

interface Axis {
  place(value: number): string;
  readonly marks: readonly number[];
}

function axis([low = 0, high = 1]: readonly (number | undefined)[], from: number, to: number): Axis {
  return {
    place: (value) => (from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5)).toFixed(1),
    marks: ticks(low, high, TICKS),
  };
}

const label = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 5 });

/** A line chart whose vertical axis ends on ticks, so that every value lies between two. */
export function chart(title: string, points: readonly Point[], marker?: Marker): Markup {
  const [xs = [], ys = []] = transpose<number>(points);
  const [least = 0, most = 1] = extent(ys);
  const x = axis(extent(xs), LEFT, WIDTH - 2 * EDGE);
  const y = axis(nice(least, most, TICKS), HEIGHT - BOTTOM, TOP);
  const markerAt = ({ x: value, text }: Marker, at = x.place(value)): Markup =>
    html`<g class="marker"><line x1="${at}" x2="${at}" y1="${TOP - 6}" y2="${HEIGHT - BOTTOM}"/>
<text x="${at}" y="${TOP - 10}" text-anchor="${Number(at) > WIDTH / 2 ? "end" : "start"}">${text}</text></g>`;
  return html`<section><h2>${title}</h2><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
<g class="y">${y.marks.map(
    (mark) => html`<line x1="${LEFT}" x2="${WIDTH - EDGE}" y1="${y.place(mark)}" y2="${y.place(mark)}"/>
<text x="${LEFT - 6}" y="${y.place(mark)}" dy="4" text-anchor="end">${label(mark)}</text>`,
  )}</g>
<g class="x">${x.marks.filter(Number.isInteger).map((mark) => html`<text x="${x.place(mark)}" y="${HEIGHT - 4}" text-anchor="middle">${label(mark)}</text>`)}</g>
${marker && markerAt(marker)}
<polyline points="${points.map((point) => `${x.place(point[0])},${y.place(point[1])}`).join(" ")}"/>
${points.length <= MOST_DOTS && points.map((point) => html`<circle r="3" cx="${x.place(point[0])}" cy="${y.place(point[1])}"/>`)}
</svg></section>`;
}

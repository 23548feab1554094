import { html, raw } from "hono/html";

/** Markup made by `html`, which escapes every string that it is given. */
export type Markup = ReturnType<typeof html>;

const STYLES = `
:root {
  color-scheme: light dark;
  --ink: #1c2128; --faint: #59636e; --paper: #fff; --panel: #f5f7f9; --rule: #d8dee4;
  --accent: #0b62c4; --good: #0d5f3a; --bad: #9c2f10;
}
@media (prefers-color-scheme: dark) {
  :root {
    --ink: #e3e8ee; --faint: #9aa5b1; --paper: #12161b; --panel: #1b2129; --rule: #323b46;
    --accent: #6cb2ff; --good: #6fd9a6; --bad: #ffa588;
  }
}
body { max-width: 64rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--paper); color: var(--ink); }
body { font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 2.5rem 0 .5rem; font-size: 1.15rem; }
.note { margin: .25rem 0 .75rem; color: var(--faint); }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.25rem, 1fr)); gap: .75rem; margin: 1.5rem 0 .75rem; }
.figures div { padding: .75rem; border-radius: .5rem; background: var(--panel); }
.figures dt { color: var(--faint); }
.figures dd { margin: 0; font-size: 1.6rem; font-weight: 600; }
.figures small { display: block; color: var(--faint); font-size: .85rem; font-weight: 400; }
.callout { margin: 1rem 0; padding: .6rem .9rem; border-left: 4px solid var(--bad); background: var(--panel); }
.callout.good { border-color: var(--good); }
.tag { padding: 0 .4rem; border: 1px solid; border-radius: 1rem; color: var(--bad); font-size: .8rem; font-style: normal; }
.scroll { margin-bottom: 1rem; overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .3rem .75rem; border-bottom: 1px solid var(--rule); text-align: right; }
td { white-space: nowrap; }
th { font-weight: 600; }
@media (max-width: 30rem) { table { font-size: .8rem; } th, td { padding-inline: .3rem; } }
th:first-child { text-align: left; }
`;

export interface Page {
  readonly title: string;
  readonly body: Markup;
  /** The page's own CSS. It is not escaped, so it must hold no user's text. */
  readonly styles?: string;
}

/** A page that stands alone, in light and dark. Its policy lets it load nothing and run no script. */
export function page({ title, body, styles = "" }: Page): string {
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${raw(STYLES + styles)}</style>
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`);
}

/** A headline number, and what goes in small type below it. */
export type Figure = readonly [name: string, value: string, note?: string];

export const figures = (entries: readonly Figure[]): Markup =>
  html`<dl class="figures">${entries.map(
    ([name, value, note]) => html`<div><dt>${name}</dt><dd>${value}${note && html`<small>${note}</small>`}</dd></div>`,
  )}</dl>`;

/** A table whose first row and column are headings. `tags` gives a word to stand after the name of a row, by that name. */
export function tableOf(rows: readonly (readonly string[])[], tags?: ReadonlyMap<string, string>): Markup {
  const [headings, ...body] = rows;
  const rowOf = ([name, ...cells]: readonly string[]): Markup =>
    html`<tr><th scope="row">${name}${tags?.has(name) && html` <em class="tag">${tags.get(name)}</em>`}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="scroll" tabindex="0"><table>
<thead><tr>${headings.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${body.map(rowOf)}</tbody>
</table></div>`;
}

/** Something that the reader must not miss: good news, or else a warning. */
export const callout = (title: string, text: string, isGood = false): Markup =>
  html`<p class="callout ${isGood ? "good" : ""}"><strong>${title}</strong> ${text}</p>`;

// All text reaches the page through `append` and `textContent`, which never read it as HTML.

export const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const note = (text: string): HTMLElement => element("p", "note", text);

/** Makes a text box as tall as its text, up to its `max-height`. */
export function fit(box: HTMLTextAreaElement): void {
  const [page, inner] = [scrollY, box.scrollTop];
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  // For a moment the box was short, which may have scrolled both it and the page.
  box.scrollTop = inner;
  scrollTo(scrollX, page);
}

export function onSubmit(id: string, act: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

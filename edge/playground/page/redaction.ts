// The redacted text, and the way back: a reply that holds its placeholders is restored here, in the browser.

import { type Mapping, restore } from "../../../shared/redaction/restore.ts";
import { copyable } from "./copyable.ts";
import { byId, element, fit } from "./dom.ts";

const reply = byId<HTMLTextAreaElement>("reply");
const setRedacted = copyable(byId("redacted"), byId("copy-redacted"));

let values: Mapping = {};
/** The reply that the page wrote. It follows the placeholders until the user writes their own. */
let draft = "";

function showRestored(): void {
  byId("restored").textContent = restore(reply.value, values);
  fit(reply);
}

/** With no text, it hides the section. */
export function showRedaction(redacted = "", mapping: Mapping = {}): void {
  values = mapping;
  const placeholders = Object.keys(mapping);
  setRedacted(redacted);
  byId("redaction").hidden = redacted === "";
  byId("restoring").hidden = placeholders.length === 0;
  byId("mapping").replaceChildren();
  for (const placeholder of placeholders) {
    byId("mapping").append(element("dt", "", placeholder), element("dd", "", mapping[placeholder]));
  }
  if (reply.value === draft) {
    draft = `I have read your message about ${new Intl.ListFormat("en-GB").format(placeholders.slice(0, 3))}.`;
    reply.value = draft;
  }
  showRestored();
}

reply.addEventListener("input", showRestored);

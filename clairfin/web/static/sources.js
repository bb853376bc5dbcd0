// A citation as a card that opens its page.

import { el, joined } from "./dom.js";
import { openViewer } from "./viewer.js";

const LONGEST_QUOTE = 140;

const clipped = (text) => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE).replace(/\S*$/, "")}…` : text);

export const opens = (citations, others) => (event) => openViewer(event.currentTarget, citations, others);

/** `tag` says what part it plays, and `choose` offers it in place of the evidence in use. */
export function sourceCard(citation, { others, tag, choose } = {}) {
  const about = citation.modality === "text" ? citation.figure && clipped(citation.context) : citation.labels;
  return el(
    "div.card",
    el(
      "button.source",
      { onclick: opens([citation], others) },
      el("span.what", citation.figure ? el("strong", citation.figure) : `“${clipped(citation.quote)}”`, tag),
      about && el("span", about),
      citation.title && el("span.title", clipped(citation.title)),
      el("span.quiet", citation.basis),
      el("span.quiet", joined(citation.source, citation.place)),
    ),
    choose && el("button.choose", { onclick: choose.onclick, "aria-label": `${choose.label}: ${citation.figure ?? citation.quote}` }, choose.label),
  );
}

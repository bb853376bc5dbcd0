// One cell of a grid under review: accept it, type another value, or pick a rival figure.

import { claimView } from "./claim.js";
import { el } from "./dom.js";

/** `rule` sends a ruling, and `skip` goes on without one. */
export function reviewPanel(cell, title, rule, skip) {
  const input = el("input", { type: "text", value: cell.text, maxlength: 1000, "aria-label": "Your value", placeholder: "Nothing" });
  const onsubmit = (event) => {
    event.preventDefault();
    rule(input.value === cell.text ? { action: "accept" } : { action: "type", text: input.value });
  };
  const choosing = (claim) => ({
    offered: cell.choosable[claim.id],
    chosen: cell.chosen[claim.id] ?? [],
    choose: (evidence) => rule(evidence ? { action: "pick", claim: claim.id, evidence } : { action: "undo" }),
  });
  const overruled = ["typed", "cleared"].includes(cell.review);
  return [
    el("h2", title, " ", cell.review && el("span.tag.mine", cell.reviewed)),
    el(
      "form.line.review",
      { onsubmit },
      el("button.primary", { type: "button", onclick: () => rule({ action: "accept" }) }, "Accept"),
      input,
      el("button", "Replace"),
      el("button.plain", { type: "button", onclick: skip }, "Skip"),
      cell.review && cell.review !== "picked" && el("button.plain", { type: "button", onclick: () => rule({ action: "undo" }) }, "Undo"),
    ),
    overruled && el("p.quiet", "What clairfin gave, which the cell no longer uses:"),
    cell.answer.claims.length ? cell.answer.claims.map((claim) => claimView(claim, cell.answer, choosing(claim))) : el("p", cell.note),
  ];
}

// Searches the reports, and shows each result as a card that opens its page.

import { call } from "./api.js";
import { byId, el, fill, joined, problem } from "./dom.js";
import { tickedIds } from "./library.js";
import { opens } from "./sources.js";
import { closeViewer } from "./viewer.js";

const RESULTS_A_STEP = 20;
const MOST_RESULTS = 1000;
let latest = null;

export function startSearch() {
  byId("searching").addEventListener("submit", (event) => {
    event.preventDefault();
    closeViewer();
    fill(byId("results"), el("p.quiet", "Searching…"));
    search({ text: byId("sought").value, documents: tickedIds(), limit: RESULTS_A_STEP });
  });
}

async function search(sought) {
  latest = sought;
  const shown = await call("search", { json: sought }).then(({ results }) => drawn(results, sought), problem);
  if (latest !== sought) return;
  const [place, wantsMore] = [byId("results"), document.activeElement.dataset.key === "more"];
  fill(place, shown);
  if (wantsMore) place.querySelectorAll(".source")[sought.limit - RESULTS_A_STEP]?.focus();
}

function drawn(results, sought) {
  if (!results.length) return el("p.quiet", "Nothing was found.");
  const more = () => search({ ...sought, limit: sought.limit + RESULTS_A_STEP });
  const full = results.length === sought.limit && sought.limit < MOST_RESULTS;
  return [results.map(card), full && el("button.plain", { onclick: more, "data-key": "more" }, "Show more")];
}

/** A row under its headers. */
const rowTable = ({ title, row, cells }) =>
  el(
    "table.row",
    title && el("caption", title),
    el("tr", el("td"), cells.map(({ column }) => el("th", column.join(" ")))),
    el("tr", el("th", row.join(" › ")), cells.map(({ text }) => el("td", text))),
  );

function card(result) {
  return el(
    "div.card",
    el(
      "button.source",
      { onclick: opens([result]) },
      result.cells.length ? rowTable(result) : el("span.what", result.quote),
      el("span.quiet", joined(result.source, result.place, result.modality, result.headings.at(-1))),
    ),
  );
}

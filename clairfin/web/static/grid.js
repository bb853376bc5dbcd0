// Fills a grid, shows it, and hands over its files.

import { call, request } from "./api.js";
import { byId, counted, download, el, fill, joined, noticed, onFiles } from "./dom.js";
import { onSubmit, runJob } from "./job.js";
import { tickedIds } from "./library.js";
import { reviewPanel } from "./review.js";
import { checkSize } from "./uploads.js";
import { closeViewer, openViewer } from "./viewer.js";

export function startGrid() {
  const [input, by, periods] = ["questions", "columns", "periods"].map(byId);
  const offerPeriods = () => (periods.hidden = by.value !== "period");
  by.addEventListener("change", offerPeriods);
  offerPeriods();
  onSubmit(byId("filling"), () => {
    const questions = input.value.split("\n").filter((line) => line.trim());
    const json = { questions, documents: tickedIds(), by: by.value, periods: periods.hidden ? "" : periods.value };
    if (byId("cells").querySelector("[data-unsaved]") && !confirm("Your review has not been downloaded. Fill a new grid?")) return;
    runJob(byId("cells"), "grid", { json }, "cells", drawn);
  });
  const load = noticed(async ([file]) => {
    checkSize(file);
    input.value = (await call(`questions?${new URLSearchParams({ name: file.name })}`, { file })).join("\n");
  });
  onFiles(byId("open-questions"), byId("questions-file"), load);
  addEventListener("beforeunload", (event) => byId("cells").querySelector("[data-unsaved]") && event.preventDefault());
}

function drawn(grid) {
  const [status, detail, rows] = [el("p", { role: "status" }), el("article.detail"), grid.rows.map(() => el("tr"))];
  const places = grid.rows.flatMap((each, row) => each.cells.map((_, column) => ({ row, column })));
  const cellAt = ({ row, column }) => grid.rows[row].cells[column];
  // Empty cells come last, since they put no wrong figure in the sheet.
  const byRisk = places.toSorted((a, b) => (cellAt(b).risk ?? -1) - (cellAt(a).risk ?? -1));

  function drawRow(row) {
    const { question, flags, cells } = grid.rows[row];
    const head = el("th", { scope: "row" }, question, flags.map((flag) => el("span.flag", { title: flag }, flag)));
    fill(rows[row], head, cells.map((cell, column) => el("td", cellButton(cell, () => open({ row, column })))));
  }

  function count() {
    const [filled, reviewed] = ["text", "review"].map((part) => places.filter((place) => cellAt(place)[part]).length);
    status.textContent = joined(`${filled} of ${places.length} cells filled`, reviewed && `${reviewed} reviewed`);
  }

  function open(place) {
    const cell = cellAt(place);
    const title = joined(grid.rows[place.row].question, grid.columns[place.column]);
    const button = rows[place.row].querySelectorAll(".cell")[place.column];
    const cited = cell.answer.claims.flatMap((claim) => claim.citations);
    fill(detail, reviewPanel(cell, title, noticed((ruling) => rule(place, ruling)), () => next(place)));
    if (cited.length) openViewer(button, [cited[0]], cited);
    else closeViewer();
    status.parentElement.scrollIntoView({ block: "start" });
    button.scrollIntoView({ block: "nearest", inline: "nearest" });
    detail.querySelector("button").focus({ preventScroll: true });
  }

  /** Opens the riskiest cell that is still to review, or the one after `skipped`. */
  function next(skipped) {
    const from = byRisk.findIndex(({ row, column }) => row === skipped?.row && column === skipped?.column) + 1;
    const place = [...byRisk.slice(from), ...byRisk.slice(0, from)].find((each) => !cellAt(each).review);
    if (place) return open(place);
    closeViewer();
    fill(detail, el("p", "Every cell has been reviewed."));
  }

  async function rule(place, ruling) {
    grid.rows[place.row] = await call(`grids/${grid.id}/review`, { json: { ...place, ...ruling } });
    status.toggleAttribute("data-unsaved", true);
    drawRow(place.row);
    count();
    if (["accept", "type"].includes(ruling.action)) next(place);
    else open(place);
  }

  const saves = (kind) =>
    noticed(async () => {
      download(`grid.${kind}`, await (await request(`grids/${grid.id}/${kind}`)).blob());
      status.toggleAttribute("data-unsaved", false);
    });
  rows.forEach((_, row) => drawRow(row));
  count();
  const names = grid.columns.map((name) => el("th", { scope: "col" }, name));
  return [
    el(
      "div.line.summary",
      status,
      el("button", { onclick: () => next() }, "Review by risk"),
      el("button", { onclick: saves("xlsx") }, "Download XLSX"),
      el("button", { onclick: saves("csv") }, "Download CSV"),
      grid.removed && el("span.flag", `Left out: ${counted(grid.removed, "report")} no longer in the library.`),
    ),
    el("div.table", el("table.grid", el("thead", el("tr", el("th", "Question"), names)), el("tbody", rows))),
    detail,
  ];
}

function cellButton({ text, period_end: end, note, signal, review, reviewed }, onclick) {
  const figure = text ? el("strong", text) : el("span", review === "cleared" ? "Empty" : "Not established");
  const mark = review ? el("span.tag.mine", reviewed) : signal && el(`span.tag.${signal.tone}`, signal.text);
  return el("button.cell", { onclick, title: note }, figure, mark, end && el("span.quiet", end), note && el("span.quiet.note", note));
}

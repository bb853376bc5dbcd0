// Fills a grid, shows it as it fills, and takes its review.

import { call, post } from "./api.js";
import { byId, counted, el, fill, joined, noticed, onFiles } from "./dom.js";
import { jobTask, onSubmit, saver } from "./job.js";
import { tickedIds } from "./library.js";
import { reviewPanel } from "./review.js";
import { figureTable } from "./tables.js";
import { checkSize } from "./uploads.js";
import { closeViewer, openViewer } from "./viewer.js";

export function startGrid() {
  const [input, by, periods] = ["questions", "columns", "periods"].map(byId);
  const offerPeriods = () => (periods.hidden = by.value !== "period");
  const restore = ({ inputs }) => {
    [input.value, by.value, periods.value] = [inputs.questions.join("\n"), inputs.by, inputs.periods];
    offerPeriods();
  };
  const start = jobTask("grid", { view, restore, noun: "cells" });
  by.addEventListener("change", offerPeriods);
  offerPeriods();
  onSubmit(byId("filling"), () => {
    const questions = input.value.split("\n").filter((line) => line.trim());
    start(() => post("grid", { questions, documents: tickedIds(), by: by.value, periods: periods.hidden ? "" : periods.value }));
  });
  const load = noticed(async ([file]) => {
    checkSize(file);
    input.value = (await call(`questions?${new URLSearchParams({ name: file.name })}`, { file })).join("\n");
  });
  onFiles(byId("open-questions"), byId("questions-file"), load);
}

function view(job, holder) {
  const { columns, rows } = job.result;
  const [status, detail] = [el("p", { role: "status" }), el("article.detail")];
  const places = rows.flatMap((_, row) => columns.map((_, column) => ({ row, column })));
  const heads = rows.map(() => el("th", { scope: "row" }));
  const buttons = rows.map((_, row) => columns.map((_, column) => el("button.cell", { onclick: () => open({ row, column }) })));
  const cellAt = ({ row, column }) => rows[row].cells[column];
  // As first seen, so that a ruling does not move a cell in the order of review.
  const risks = rows.map(() => []);
  const riskAt = (place) => (risks[place.row][place.column] ??= cellAt(place).risk ?? -1);
  const drawn = [];
  let [latest, ruling] = [null, false];

  function drawRow(at, row) {
    if (drawn[at] === JSON.stringify(row)) return;
    [drawn[at], rows[at]] = [JSON.stringify(row), row];
    fill(heads[at], row.question, row.flags.map((flag) => el("span.flag", { title: flag }, flag)));
    row.cells.forEach((cell, column) => drawCell(buttons[at][column], cell));
  }

  function count() {
    const [filled, reviewed] = ["text", "review"].map((part) => places.filter((place) => cellAt(place)?.[part]).length);
    status.textContent = joined(`${filled} of ${places.length} cells filled`, reviewed && `${reviewed} reviewed`);
  }

  const open = noticed(async (place) => {
    if (!cellAt(place)) return;
    latest = place;
    riskAt(place);
    const behind = await call(`grids/${job.id}/cells/${place.row}/${place.column}`);
    if (latest !== place) return;
    const [cell, button] = [{ ...cellAt(place), ...behind }, buttons[place.row][place.column]];
    const title = joined(rows[place.row].question, columns[place.column]);
    const cited = cell.answer.claims.flatMap((claim) => claim.citations);
    fill(detail, reviewPanel(cell, title, (given) => rule(place, given), () => next(place)));
    if (cited.length) openViewer(button, [cited[0]], cited);
    else closeViewer();
    holder.parentElement.scrollIntoView({ block: "start" });
    button.scrollIntoView({ block: "nearest", inline: "nearest" });
    detail.querySelector("button").focus({ preventScroll: true });
  });

  /** Opens the riskiest cell that is still to review, or the one after `skipped`. */
  function next(skipped) {
    // Empty cells come last, since they put no wrong figure in the sheet.
    const byRisk = places.filter(cellAt).sort((a, b) => riskAt(b) - riskAt(a));
    const from = byRisk.findIndex(({ row, column }) => row === skipped?.row && column === skipped?.column) + 1;
    const place = [...byRisk.slice(from), ...byRisk.slice(0, from)].find((each) => !cellAt(each).review);
    if (place) return open(place);
    closeViewer();
    fill(detail, el("p", places.every(cellAt) ? "Every cell has been reviewed." : "Every cell so far has been reviewed."));
  }

  const rule = noticed(async (place, given) => {
    if (ruling) return;
    ruling = true;
    try {
      drawRow(place.row, await post(`grids/${job.id}/review`, { ...place, ...given }));
      count();
      await (given.action === "undo" || given.action === "pick" ? open(place) : next(place));
    } finally {
      ruling = false;
    }
  });

  const names = columns.map((name) => el("th", { scope: "col" }, name));
  fill(
    holder,
    el(
      "div.line.summary",
      status,
      el("button", { onclick: () => next() }, "Review by risk"),
      saver(job, "xlsx", "grid"),
      saver(job, "csv", "grid"),
      job.inputs.removed && el("span.flag", `Left out: ${counted(job.inputs.removed, "report")} no longer in the library.`),
    ),
    figureTable("answers", el("tr", el("th", "Question"), names), heads.map((head, row) => el("tr", head, buttons[row].map((each) => el("td", each))))),
    detail,
  );
  return ({ result }) => {
    result.rows.forEach((row, at) => drawRow(at, row));
    count();
  };
}

function drawCell(button, cell) {
  if (!cell) return fill(button, el("span.quiet", "Not filled yet"));
  const { text, period_end: end, note, signal, review, reviewed } = cell;
  const figure = text ? el("strong", text) : el("span", review === "cleared" ? "Empty" : "Not established");
  const mark = review ? el("span.tag.mine", reviewed) : signal && el(`span.tag.${signal.tone}`, signal.text);
  button.title = note;
  fill(button, figure, mark, end && el("span.quiet", end), note && el("span.quiet.note", note));
}

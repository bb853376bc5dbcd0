// Fills a grid, shows it, and hands over its files.

import { call } from "./api.js";
import { claimView } from "./claim.js";
import { byId, download, el, fill, joined, noticed, onFiles } from "./dom.js";
import { onSubmit, runJob } from "./job.js";
import { tickedIds } from "./library.js";
import { checkSize } from "./uploads.js";
import { closeViewer, openViewer } from "./viewer.js";

export function startGrid() {
  const input = byId("questions");
  onSubmit(byId("filling"), () => {
    const questions = input.value.split("\n").filter((line) => line.trim());
    runJob(byId("cells"), "grid", { json: { questions, documents: tickedIds() } }, "cells", drawn);
  });
  const load = noticed(async ([file]) => {
    checkSize(file);
    input.value = (await call(`questions?${new URLSearchParams({ name: file.name })}`, { file })).join("\n");
  });
  onFiles(byId("open-questions"), byId("questions-file"), load);
}

function drawn(grid) {
  const cells = grid.rows.flatMap((row) => row.cells);
  const detail = el("article.detail");
  const saves = (kind) => () => download(`grid.${kind}`, new Blob([Uint8Array.from(atob(grid[kind]), (byte) => byte.charCodeAt(0))]));
  const rows = grid.rows.map((row) =>
    el(
      "tr",
      el("th", { scope: "row" }, row.question, row.flags.map((flag) => el("span.flag", flag))),
      row.cells.map((cell, at) => el("td", cellButton(cell, joined(row.question, grid.documents[at]), detail))),
    ),
  );
  const names = grid.documents.map((name) => el("th", { scope: "col" }, name));
  return [
    el(
      "div.line.summary",
      el("p", { role: "status" }, `${cells.filter((cell) => cell.text).length} of ${cells.length} cells filled`),
      el("button", { onclick: saves("xlsx") }, "Download XLSX"),
      el("button", { onclick: saves("csv") }, "Download CSV"),
    ),
    el("div.table", el("table.grid", el("thead", el("tr", el("th", "Question"), names)), el("tbody", rows))),
    detail,
  ];
}

function cellButton({ text, period_end: end, note, answer }, title, detail) {
  const onclick = ({ currentTarget }) => {
    fill(detail, el("h2", title), answer.claims.map((claim) => claimView(claim, answer)));
    const cited = answer.claims.flatMap((claim) => claim.citations);
    if (cited.length) return openViewer(currentTarget, [cited[0]], cited);
    closeViewer();
    detail.scrollIntoView({ block: "nearest" });
  };
  const figure = text ? el("strong", text) : el("span", "Not established");
  return el("button.cell", { onclick, title: note }, figure, el("span.quiet", end), el("span.quiet.note", note));
}

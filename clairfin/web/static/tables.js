// A table of figures that scrolls under its headers. It is one stop for Tab, and the arrow keys move within it.

import { el } from "./dom.js";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function figureTable(kind, head, rows) {
  const table = el(`table.grid.${kind}`, el("thead", head), el("tbody", rows));
  const stopAt = (button) => table.querySelectorAll("button").forEach((each) => (each.tabIndex = each === button ? 0 : -1));
  table.addEventListener("focusin", ({ target }) => stopAt(target));
  table.addEventListener("keydown", (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    neighbour(table, event.target.closest("td"), STEPS[event.key])?.focus();
  });
  stopAt(table.querySelector("button"));
  return el("div.table", table);
}

function neighbour(table, from, [down, across]) {
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  while (table.rows[(row += down)] && table.rows[0].cells[(column += across)]) {
    const button = table.rows[row].cells[column]?.querySelector("button");
    if (button) return button;
  }
  return null;
}

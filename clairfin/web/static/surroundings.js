// A citation among what surrounds it, for a format with no pages. All of it is text from the server.

import { el } from "./dom.js";

const INDENT_REM = 0.8;

/** Headings that the title repeats are left out. */
export const trail = (headings, title = "") => headings.filter((each) => !title.includes(each)).slice(-3).join(" › ");

export const surroundingsView = (around) => (around.kind === "table" ? table(around) : passage(around));

function passage({ before, parts: [opening, quote, ending], after }) {
  const neighbour = ({ text, heading }) => el(heading ? "h3" : "p", text);
  const own = el("p.own", opening, el("mark", quote), ending);
  return el("div.around.passage", { tabindex: 0, role: "region", "aria-label": "The passage" }, before.map(neighbour), own, after.map(neighbour));
}

function table({ stub, headers, rows, row, column, notes }) {
  const head = headers.map((cells, level) => {
    let next = 0;
    const header = ({ text, span }) => {
      const over = column != null && next <= column && column < next + span;
      next += span;
      return el(over ? "th.cited" : "th", { scope: "col", colspan: span }, el("span", text));
    };
    return el("tr", !level && el("th.stub", { rowspan: headers.length }, stub), cells.map(header));
  });
  const body = rows.map(({ path, cells }, at) => {
    const name = path.at(-1) ?? "";
    const label = el("th", { scope: "row" }, el("span", at === row && column == null ? el("mark", name) : name));
    label.firstChild.style.marginLeft = `${Math.max(path.length - 1, 0) * INDENT_REM}rem`;
    const cell = (text, across) => el(/\p{L}{4}/u.test(text) ? "td.words" : "td", at === row && across === column ? el("mark", text) : text);
    return el(at === row ? "tr.cited" : cells.some(Boolean) ? "tr" : "tr.section", label, cells.map(cell));
  });
  const sheet = el("table", el("thead", head), el("tbody", body));
  return el("div.around", { tabindex: 0, role: "region", "aria-label": "The table" }, sheet, notes.map((note) => el("p.quiet", note)));
}

/** Puts the mark in the middle of what the fixed headers and labels leave free. */
export function showMark(frame) {
  const mark = frame.querySelector("mark");
  if (!mark) return;
  const [own, all] = [mark, frame].map((each) => each.getBoundingClientRect());
  const top = frame.querySelector("thead")?.offsetHeight ?? 0;
  frame.scrollTop += own.top - all.top - top - Math.max(frame.clientHeight - top - own.height, 0) / 2;
  const left = mark.closest("td") && mark.closest("tr").firstChild.offsetWidth;
  frame.style.setProperty("--labels", `${left ?? 0}px`);
  if (left && mark.closest("td").getBoundingClientRect().right > all.left + frame.clientWidth + 1) frame.scrollLeft += own.left - all.left - left - Math.max(frame.clientWidth - left - own.width, 0) / 2;
}

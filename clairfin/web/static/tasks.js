// Moves between the tasks. The address names the task and the work that is open in it, so a reload keeps both.

import { byId, fill, focusTask, noticed } from "./dom.js";
import { closeViewer } from "./viewer.js";

const CONTROL = "input, button, summary";
const LONG_LIST = 8;
const buttons = () => [...document.querySelectorAll("[data-task]")];
const openers = new Map();
const opened = new Map();
let current = "ask";

/** `open(id)` shows that conversation or job in the task, and `open(null)` none. */
export const opensWith = (task, open) => openers.set(task, open);
export const openIn = (task) => opened.get(task) ?? null;
export const inView = () => openIn(current);

export function noteOpen(task, id) {
  opened.set(task, id);
  history.replaceState(null, "", `#${[current, inView()].filter(Boolean).join("/")}`);
  dispatchEvent(new Event("work"));
}

export const openWork = noticed(async (task, id) => {
  showTask(task);
  await openers.get(task)?.(id);
});

export async function closeWork(task, id) {
  if (openIn(task) === id) await openers.get(task)(null);
}

function showTask(name) {
  current = name;
  for (const button of buttons()) {
    button.setAttribute("aria-current", button.dataset.task === name ? "page" : "false");
    byId(button.dataset.task).hidden = button.dataset.task !== name;
  }
  closeViewer();
  showSide(false);
  fill(byId("notice"));
  noteOpen(name, openIn(name));
  dispatchEvent(new CustomEvent("task", { detail: name }));
  focusTask({ preventScroll: true });
}

export function showSide(open) {
  if (open) closeViewer();
  document.body.classList.toggle("side-open", open);
  byId("menu").setAttribute("aria-expanded", open);
}

/** An id alone is a conversation's. */
export async function openAddress() {
  const [, task = "ask", id] = location.hash.match(/^#(?:([a-z]+)(?:\/|$))?([0-9a-f]{24})?$/) ?? [];
  if (!buttons().some((button) => button.dataset.task === task)) return;
  if (id) await openWork(task, id);
  else if (task !== current) showTask(task);
}

/** The arrow keys go from row to row. Tab leaves a long list after one row, and not after hundreds. */
function moveInList(event) {
  const [list, row] = [event.currentTarget, event.target.closest("li")];
  if (!row) return;
  const beside = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (beside) {
    event.preventDefault();
    beside.querySelector(CONTROL)?.focus();
  } else if (event.key === "Tab" && list.children.length > LONG_LIST) {
    const edge = (within) => [...within.querySelectorAll(CONTROL)].at(event.shiftKey ? 0 : -1);
    if (event.target === edge(row)) edge(list).focus({ preventScroll: true });
  }
}

export function startTasks() {
  for (const list of ["documents", "history"]) byId(list).addEventListener("keydown", moveInList);
  for (const button of buttons()) button.addEventListener("click", () => showTask(button.dataset.task));
  byId("menu").addEventListener("click", () => showSide(!document.body.classList.contains("side-open")));
  document.querySelector("main").addEventListener("focusin", () => showSide(false));
  addEventListener("hashchange", openAddress);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      closeViewer();
      showSide(false);
    } else if (event.key === "/" && !event.target.matches("textarea, input:not([type=checkbox])")) {
      event.preventDefault();
      focusTask();
    }
  });
}

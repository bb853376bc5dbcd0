// The list of earlier conversations and jobs.

import { call, watch } from "./api.js";
import { byId, el, joined, noticed, refill } from "./dom.js";
import { closeWork, inView, openWork } from "./tasks.js";

const A_STEP = 50;
const FILTER_FROM = 9;
const WHEN = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const STATES = { running: "Running", stopped: "Stopped", failed: "Failed", interrupted: "Interrupted" };
let [limit, latest, marked] = [A_STEP, 0, null];

export const when = (seconds) => WHEN.format(seconds * 1000);

export function startHistory() {
  byId("fresh").addEventListener("click", () => openWork("ask", null));
  byId("history-filter").addEventListener("input", refresh);
  addEventListener("work", refresh);
  refresh();
}

const refresh = noticed(() => {
  const own = ++latest;
  return watch(`history?${new URLSearchParams({ words: byId("history-filter").value, limit })}`, draw, () => own === latest);
});

function draw({ listed, more }) {
  const filter = byId("history-filter");
  const onclick = () => {
    limit += A_STEP;
    refresh();
  };
  const none = el("li.quiet", filter.value ? "Nothing matches." : "Your questions and other work will be kept here.");
  filter.hidden = !filter.value && listed.length < FILTER_FROM;
  refill(byId("history"), listed.length ? listed.map(row) : none, more && el("li", el("button.plain", { onclick, "data-key": "more" }, "Show older")));
  if (marked !== inView()) byId("history").querySelector("[aria-current=true]")?.closest("li").scrollIntoView({ block: "nearest" });
  marked = inView();
  return listed.some((each) => each.state === "running");
}

function row(work) {
  const { id, kind, title, state, started, error } = work;
  const onclick = kind === "unreadable" ? noticed(() => Promise.reject(new Error(error))) : () => openWork(kind, id);
  return el(
    "li",
    el("button.name", { title, "aria-current": String(id === inView()), "data-key": id, onclick }, title),
    el("button.remove", { "aria-label": `Delete ${title}`, "data-key": `delete ${id}`, onclick: () => forget(work) }, "×"),
    el(`span.quiet.${state}`, joined(STATES[state], when(started))),
  );
}

const forget = noticed(async ({ id, kind, title }) => {
  if (!confirm(kind === "ask" ? `Delete “${title}” and its follow-ups?` : `Delete this, with its results?\n${title}`)) return;
  await closeWork(kind, id);
  await call(`${kind === "ask" ? "conversations" : "jobs"}/${id}`, { method: "DELETE" });
  byId("fresh").focus();
  refresh();
});

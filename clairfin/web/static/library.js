// The list of reports, and which of them are ticked.

import { call } from "./api.js";
import { byId, counted, el, fill, focusTask, joined, noticed } from "./dom.js";
import { correctProfile } from "./profile.js";

const FILTER_FROM = 9;
const MONTH = new Intl.DateTimeFormat("en", { month: "short", year: "numeric", timeZone: "UTC" });
const ticked = new Set();
let library = { documents: [] };

export const uploadMegabytes = () => library.upload_megabytes;
export const allDocuments = () => library.documents;
export const documentOf = (id) => library.documents.find((entry) => entry.id === id);
export const tickedIds = () => [...ticked].filter(documentOf);

export function tickOnly(ids) {
  ticked.clear();
  ids.forEach((id) => ticked.add(id));
  draw();
  byId("documents").querySelector(":checked")?.closest("li").scrollIntoView({ block: "nearest" });
}

export async function refreshLibrary() {
  const latest = await call("documents");
  if (JSON.stringify(latest) === JSON.stringify(library)) return;
  // A report whose file changed has a new id, and stays ticked.
  const names = tickedIds().map((id) => documentOf(id).name);
  const lost = library.documents.some(({ id }) => !latest.documents.some((each) => each.id === id));
  library = latest;
  library.documents.filter((entry) => names.includes(entry.name)).forEach((entry) => ticked.add(entry.id));
  byId("files").accept = library.suffixes.join(",");
  byId("reasoner").textContent = library.model ? `Model: ${library.model}` : "Local reasoner";
  draw();
  dispatchEvent(new CustomEvent("library", { detail: { lost } }));
}

export function startLibrary() {
  byId("filter").addEventListener("input", draw);
}

function draw() {
  const { documents } = library;
  const filter = byId("filter");
  filter.hidden = documents.length < FILTER_FROM;
  const wanted = filter.hidden ? "" : filter.value.trim().toLowerCase();
  const shown = documents.filter((each) => joined(each.name, each.issuer).toLowerCase().includes(wanted));
  const none = documents.length ? "No report matches." : "None yet.";
  fill(byId("documents"), shown.length ? shown.map(row) : el("li.quiet", none));
  if (documents.length && byId("first-report").contains(document.activeElement)) focusTask();
  byId("first-report").hidden = documents.length > 0;
  describeScope();
}

function describeScope() {
  const ids = tickedIds();
  const within = ids.length === 1 ? documentOf(ids[0]).name : `the ${ids.length} ticked reports`;
  for (const scope of document.querySelectorAll(".scope")) {
    const all = scope.dataset.all ?? "In whichever reports fit. Tick some to narrow it.";
    const clear = el("button.plain", { type: "button", onclick: () => tickOnly([]) }, "Untick");
    fill(scope, ids.length ? [`In ${within}. `, clear] : library.documents.length ? all : "Add a report first.");
  }
}

function row(entry) {
  const onchange = ({ target }) => {
    target.checked ? ticked.add(entry.id) : ticked.delete(entry.id);
    describeScope();
  };
  const period = entry.period_end ? MONTH.format(new Date(entry.period_end)) : entry.period;
  const about = joined(entry.issuer || "No issuer", period || "no period", entry.scale ? `${entry.currency} ${entry.scale}` : [entry.currency, "no default scale"]);
  const title = joined(entry.period, entry.pages && counted(entry.pages, "page"), "Click to correct");
  return el(
    "li",
    el(
      "label",
      el("input", { type: "checkbox", checked: ticked.has(entry.id), "data-key": `tick ${entry.id}`, onchange }),
      el("span.name", { title: entry.name }, entry.name),
    ),
    el("button.remove", { "aria-label": `Remove ${entry.name}`, "data-key": `remove ${entry.id}`, onclick: () => remove(entry) }, "×"),
    el("button.plain.about", { title, "data-key": entry.id, onclick: () => correct(entry) }, about),
    entry.problems.length && unread(entry.problems),
  );
}

function unread(problems) {
  const lines = problems.map(({ page, message }) => el("p", page ? `Page ${page}: ${message}` : message));
  return el("details.unread", el("summary", `${counted(problems.length, "part")} not read`), lines);
}

const correct = noticed(async ({ id }) => {
  await correctProfile(id).finally(refreshLibrary);
  byId("documents").querySelector(`[data-key="${id}"]`)?.focus();
});

const remove = noticed(async (entry) => {
  if (!confirm(`Remove ${entry.name} from the library?`)) return;
  await call(`documents/${entry.id}`, { method: "DELETE" });
  await refreshLibrary();
  byId("add").focus();
});

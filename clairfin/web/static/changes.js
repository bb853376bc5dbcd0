// What changed between two reports, a page at a time. Each change opens its place in both.

import { call, post } from "./api.js";
import { byId, chips, counted, el, fill, joined, noticed, refill } from "./dom.js";
import { jobTask, onSubmit, whole } from "./job.js";
import { allDocuments, documentOf, tickedIds } from "./library.js";
import { opens } from "./sources.js";

const KINDS = { restated: "Restated", lines_added: "Lines added", lines_dropped: "Lines dropped", added: "Added", removed: "Removed", reworded: "Reworded" };
const TONES = { restated: "warn", lines_added: "good", added: "good", lines_dropped: "bad", removed: "bad", reworded: "mine" };
const MOST_DETAILS = 3;

export function startChanges() {
  const selects = ["older", "newer"].map(byId);
  const choose = (ids) => selects.forEach((select, at) => (select.value = documentOf(ids[at])?.id ?? ""));
  const start = jobTask("changes", { view: whole(view), restore: (job) => choose(job.reports_now) });
  const takeTicked = () => {
    const ticked = tickedIds().map(documentOf).sort((a, b) => (a.period_end ?? "").localeCompare(b.period_end ?? ""));
    const ids = ticked.map((each) => each.id);
    if (ids.length === 2 && ids.some((id) => !selects.some((select) => select.value === id))) choose(ids);
  };
  addEventListener("library", () => {
    const chosen = selects.map((select) => select.value);
    const options = () => allDocuments().map(({ id, name }) => el("option", { value: id }, name));
    selects.forEach((select) => fill(select, el("option", { value: "" }, "Choose a report"), options()));
    choose(chosen);
  });
  addEventListener("task", takeTicked);
  byId("documents").addEventListener("change", takeTicked);
  onSubmit(byId("changes").querySelector("form"), () => start(() => post("changes", { old: selects[0].value, new: selects[1].value })));
}

function view({ id, result: { warnings, counts } }, place) {
  const [controls, list, pager] = [el("div.line.summary"), el("div", { tabindex: -1 }), el("div.line.pager")];
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const kinds = Object.entries(KINDS).filter(([kind]) => counts[kind]).map(([kind, name]) => [kind, `${name} ${counts[kind]}`]);
  let latest = 0;

  const draw = noticed(async (kind, start, turned) => {
    const own = ++latest;
    const { changes, of, step } = await call(`changes/${id}?${new URLSearchParams({ start, ...(kind && { kind }) })}`);
    if (own !== latest) return;
    const turn = (words, to) => to >= 0 && to < of && el("button", { onclick: () => draw(kind, to, true) }, words);
    refill(controls, chips("Kind", [["", `All ${total}`], ...kinds], kind, (chosen) => draw(chosen, 0)));
    fill(list, changes.map(change));
    fill(pager, turn("Previous", start - step), el("span.quiet", `${start + 1} to ${start + changes.length} of ${of}`), turn("Next", start + step));
    if (!turned) return;
    list.focus({ preventScroll: true });
    controls.scrollIntoView();
  });

  fill(place, warnings.map((warning) => el("p.ended", warning)), total ? [controls, list, pager] : el("p", "No changes were found."));
  if (total) draw("", 0);
}

function change({ kind, section, title, old, new: newer, details }) {
  const line = (detail) => {
    const sides = [detail.old ?? old, detail.new ?? newer].filter(Boolean);
    const [own, first] = detail.new ? [detail.new, newer] : [detail.old, old];
    const elsewhere = own.page ? own.page !== first?.page : own.id.split("/")[1] !== first?.id.split("/")[1];
    return el("button.difference", { onclick: opens(sides), title: "Open both reports here" }, difference(detail), elsewhere && el("span.quiet", own.place));
  };
  const [shown, folded] = [details.slice(0, MOST_DETAILS), details.slice(MOST_DETAILS)];
  const place = (name, cited, lacks) => `${name}: ${cited ? `${lacks ? "not there, beside " : ""}${cited.place}` : "not there"}`;
  return el(
    "section.change",
    el("h3", el(`span.tag.${TONES[kind]}`, KINDS[kind]), " ", [...new Set([section, title])].filter(Boolean).join(" › ")),
    el("p.quiet", joined(place("Older", old, !details[0].old), place("Newer", newer, !details[0].new))),
    shown.map(line),
    folded.length && el("details", el("summary", `${counted(folded.length, "more difference")}`), folded.map(line)),
  );
}

function difference({ old, new: newer, difference, edits }) {
  if (old && newer && difference !== null) {
    const moved = difference.toLocaleString("en", { signDisplay: "always", maximumFractionDigits: 6 });
    const what = newer.row.length ? joined(newer.row.at(-1), newer.column.join(" ")) : newer.labels || newer.context;
    return [el("span", { title: newer.labels }, what), el("span.moved", el("del", old.figure ?? old.quote), " → ", el("ins", newer.figure ?? newer.quote), ` (${moved})`)];
  }
  if (newer && edits.length) return el("span", redline(newer.quote, edits));
  const cited = newer ?? old;
  return el("span.excerpt", el(newer ? "ins" : "del", cited.id.includes("/label/") && cited.row.length ? cited.row.join(" › ") : cited.quote));
}

/** The server counts characters, and a string here counts UTF-16 units. */
function redline(quote, edits) {
  const letters = [...quote];
  let from = 0;
  const parts = edits.map(({ old, new: newer, at }) => {
    const before = letters.slice(from, at).join("");
    from = at + [...newer].length;
    return [before, old && [/\S$/.test(before) && " ", el("del", old), (newer || /\S/.test(letters[at] ?? "")) && " "], newer && el("ins", newer)];
  });
  return [parts, letters.slice(from).join("")];
}

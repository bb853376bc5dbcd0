// The source pane: one citation on its page, or several to compare.

import { call } from "./api.js";
import { byId, el, fill, focusTask, joined, problem } from "./dom.js";
import { documentOf } from "./library.js";
import { centre, closeUp, pageFrame } from "./pages.js";
import { showMark, surroundingsView, trail } from "./surroundings.js";

let opener = null;

/** Shows `citations`, each in a pane of its own. Focus goes back to `from` on closing. */
export function openViewer(from, citations, others = []) {
  const viewer = byId("viewer");
  opener?.classList.remove("open");
  opener = from;
  opener.classList.add("open");
  viewer.hidden = false;
  const close = el("button.close", { onclick: closeViewer, "aria-label": "Close the source", title: "Close (Esc)" }, "×");
  fill(viewer, close, citations.map((citation) => pane(citation, others, citations.length > 1)));
  viewer.focus();
  from.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function closeViewer() {
  const viewer = byId("viewer");
  if (viewer.hidden) return;
  viewer.hidden = true;
  fill(viewer);
  opener.classList.remove("open");
  opener.focus();
  if (document.activeElement !== opener) focusTask();
}

/** Beside another, a table has room only for its close-up. */
function pane(citation, others, compared) {
  const { title, headings = [], modality, bbox, figure } = citation;
  const unit = el("p.quiet");
  const header = el(
    "header",
    el("p", el("strong", figure ?? "Quotation"), " ", citation.labels),
    title && el("p.title", title),
    el("p.quiet", trail(headings, title)),
    unit,
    el("p.quiet", joined(citation.source, citation.place, citation.basis)),
    citation.footnotes.map((note) => el("p.quiet", `Note: ${note}`)),
  );
  const body = el("p.quiet.waiting", "Opening…");
  const section = el("section.pane", header, body);
  const printed = (around) => {
    const table = bbox && modality === "table" && around && closeUp(citation);
    const alone = el("button.plain", { onclick: () => openViewer(opener, [citation], others) }, "Show the whole page");
    return compared && table ? [table, alone] : [pages(citation, others, table)];
  };
  const onPage = citation.page && !citation.locator;
  const show = (around) => {
    fill(unit, around.unit);
    body.replaceWith(...(onPage ? printed(around) : [surroundingsView(around)]));
    if (!onPage) showMark(section.lastChild);
  };
  // A page can still be drawn when its place is no longer known, and says so itself if its report is gone.
  const fail = (error) => body.replaceWith(...(onPage ? printed(null) : [problem(error), quoted(citation)]));
  call("surroundings", { json: { citation } }).then(show, fail);
  return section;
}

const quoted = ({ modality, context, quote }) => el("p.waiting", `It was cited as: “${modality === "text" ? context : quote}”`);

function pages(citation, others, table) {
  const holder = el("div.pages", table);
  const last = documentOf(citation.document)?.pages ?? citation.page;
  const position = el("span.quiet");
  let [page, frame] = [citation.page, el("div")];
  const turn = (by) => {
    page = Math.min(Math.max(page + by, 1), last);
    position.textContent = `Page ${page} of ${last}`;
    frame.replaceWith((frame = pageFrame(citation, page, others)));
  };
  const zoom = ({ target }) => {
    target.textContent = holder.classList.toggle("zoomed") ? "Fit" : "Zoom";
    centre(frame);
  };
  const step = (label, sign, by) => el("button.plain", { "aria-label": label, onclick: () => turn(by) }, sign);
  const tools = [step("Previous page", "‹", -1), position, step("Next page", "›", 1)];
  holder.append(frame, el("div.tools", tools, el("button.plain", { onclick: zoom }, "Zoom")));
  turn(0);
  // The close-up takes its room from the page when it arrives.
  new ResizeObserver(() => centre(frame)).observe(table || holder);
  return holder;
}

// Writes a brief from a template, and shows it with every figure and quotation opening its source.

import { call, post } from "./api.js";
import { byId, el, fill, noticed } from "./dom.js";
import { jobTask, onSubmit, saver, stem, whole } from "./job.js";
import { tickedIds } from "./library.js";
import { opens } from "./sources.js";
import { gaps } from "./statements.js";

const OWN = "clairfin-template";
const MOST_PANES = 3;

export function startBrief() {
  const [choice, editing, text] = ["template", "editing", "template-text"].map(byId);
  const restore = ({ inputs: { template, name } }) => {
    choice.value = template === null ? "" : name === "Your template" ? "own" : name;
    [editing.hidden, text.value] = [template === null, template ?? ""];
  };
  const start = jobTask("brief", { view: whole(view), restore });
  let chosen = Promise.resolve();
  const load = noticed(async () => {
    const shipped = await call("templates");
    [editing.hidden, editing.open] = [!choice.value, choice.value === "own"];
    text.value = shipped[choice.value] ?? localStorage.getItem(OWN) ?? shipped.company;
  });
  choice.addEventListener("change", () => (chosen = load()));
  text.addEventListener("input", () => {
    choice.value = "own";
    localStorage.setItem(OWN, text.value);
  });
  onSubmit(byId("brief").querySelector("form"), async () => {
    await chosen;
    const template = choice.value && { template: text.value, name: choice.value === "own" ? "Your template" : choice.value };
    start(() => post("brief", { documents: tickedIds(), ...template }).then((job) => ((editing.open = false), job)));
  });
}

function view(job, place) {
  const { title, byline, template, sections, not_established: missing } = job.result;
  const name = `${stem(job.reports[0].name)}-brief`;
  fill(
    place,
    el("div.line.summary", saver(job, "docx", name), saver(job, "html", name), el("span.quiet", `Template: ${stem(template)}`)),
    el("div.brief", el("h3.title", title), el("p.quiet", byline), sections.map(section), gaps(missing.map(({ line, reason }) => [el("strong", line), " · ", reason]))),
  );
}

const cited = (text, citations) => (citations?.length ? el("button.figure", { onclick: opens(citations.slice(0, MOST_PANES), citations) }, text) : text);

function section({ heading, rows, trends, findings }) {
  return el("section", heading && el("h3", heading), rows.length && el("table.key-figures", rows.map(row)), trends.map(trend), findings.map(finding));
}

function row({ cells: [name, now, prior, change, source], printed, is_header: isHeader, citations }) {
  if (isHeader) return el("tr", [name, now, prior, change, source].map((each) => el("th", { scope: "col" }, each)));
  return el(
    "tr",
    el("td", name, printed && el("span.quiet", printed)),
    el("td", cited(now, citations[0])),
    el("td", cited(prior, citations[1])),
    el("td", change),
    el("td.quiet", source),
  );
}

function trend({ title, source, points }) {
  return [el("h4", title), el("div.points", points.map(({ period, text, citations }) => el("p", el("span.quiet", period), cited(text, citations)))), el("p.quiet", source)];
}

function finding({ line, remarks }) {
  const remark = ({ text, origin, citations }) => el("li", text, " ", el("button.plain", { onclick: opens(citations.slice(0, MOST_PANES), citations) }, origin));
  return [el("h4", line), el("ul", remarks.map(remark))];
}

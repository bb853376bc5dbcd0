// A spread of statements: standard or as reported, with its checks. Every figure opens its source.

import { post } from "./api.js";
import { byId, chips, counted, el, fill, joined, refill } from "./dom.js";
import { jobTask, onSubmit, saver, stem, whole } from "./job.js";
import { tickedIds } from "./library.js";
import { opens, sourceCard } from "./sources.js";
import { figureTable } from "./tables.js";
import { closeViewer } from "./viewer.js";

const KINDS = { income: "Income", balance: "Balance sheet", cash_flow: "Cash flow" };

export function startStatements() {
  const start = jobTask("statements", { view: whole(view) });
  onSubmit(byId("statements").querySelector("form"), () => start(() => post("statements", { documents: tickedIds() })));
}

function view(job, place) {
  const spread = job.result;
  const [controls, shown] = [el("div.line.summary"), el("div")];
  if (!spread.tables.length) {
    return fill(place, el("p", "No income statement, balance sheet or cash flow statement was found."));
  }
  const failing = spread.checks.filter((each) => !each.holds).length;
  const forms = [["standard", "Standard"], ["reported", "As reported"], ["checks", joined("Checks", failing ? `${failing} failing` : spread.checks.length && "all hold", spread.problems.length && counted(spread.problems.length, "gap"))]];
  const kinds = Object.entries(KINDS).filter(([kind]) => spread.tables.some((each) => each.kind === kind));

  let [form, kind] = ["standard", kinds[0][0]];

  function draw(...chosen) {
    [form, kind] = chosen;
    const tables = spread.tables.filter((each) => each.kind === kind && each.standard === (form === "standard"));
    const focused = document.activeElement;
    closeViewer();
    focused.focus();
    refill(
      controls,
      chips("View", forms, form, (chosen) => draw(chosen, kind)),
      form !== "checks" && chips("Statement", kinds, kind, (chosen) => draw(form, chosen)),
      saver(job, "xlsx", `${stem(job.reports[0].name)}-statements`),
    );
    fill(shown, form === "checks" ? [checks(spread.checks), gaps(spread.problems)] : tables.length ? tables.map((each) => statement(each, spread)) : el("p.quiet", "No line of it was found in this form."));
    // The latest period is the last.
    shown.querySelectorAll(".table").forEach((each) => (each.scrollLeft = each.scrollWidth));
  }

  fill(place, controls, shown);
  draw(form, kind);
}

function statement(table, spread) {
  const detail = el("div.behind");
  const heads = table.periods.map((each) => el("th", { scope: "col" }, each.heading.replace(each.period_end, ""), each.heading.includes(each.period_end) && el("time", each.period_end), el("span.quiet", { title: each.source }, each.derived ? "Derived" : spread.filings.length > 1 && each.source)));
  const rows = table.rows.flatMap((row, at) => {
    const section = row.section.join(" › ");
    const opensSection = section !== (table.rows[at - 1]?.section.join(" › ") ?? "");
    const cells = row.cells.map((cell, column) => el("td", cell && figure(cell, (event) => explain(event, row, table.periods[column], cell))));
    return [
      opensSection && section && el("tr.section", el("th", section), el("td", { colspan: heads.length })),
      el(row.total ? "tr.total" : "tr", el("th", { scope: "row", title: row.other_labels.join("\n") || null }, row.label), cells),
    ];
  });

  function explain(event, row, period, cell) {
    const [cited, earlier] = [cell.citations, cell.earlier].map((ids) => ids.map((id) => spread.citations[id]));
    const others = [...cited, ...earlier];
    const line = table.standard && spread.lines.find((each) => each.item === row.item && each.period_end === period.period_end && each.period_start === period.period_start);
    const plain = others.length === 1 && !cell.note && !line?.formula;
    fill(
      detail,
      !plain && [
        el("p", el("strong", cell.text), " ", joined(row.label, period.heading)),
        line?.formula && el("code", line.formula),
        cell.note && el("p.quiet", cell.note),
        el("div.cards", cited.map((each) => sourceCard(each, { others })), earlier.map((each) => sourceCard(each, { others, tag: el("span.tag.warn", "Another filing") }))),
      ],
    );
    if (cited.length) opens([cited[0]], others)(event);
    detail.closest(".work").scrollIntoView({ block: "start" });
    event.currentTarget.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  return el("section.statement-table", el("div.heading", el("h3", table.title), table.standard && el("span.quiet", "Figures in blue are computed.")), figureTable("spread", el("tr", el("th", table.units), heads), rows), detail);
}

function figure({ text, note, faulty, earlier, citations }, onclick) {
  const mark = faulty ? el("span.tag.bad", "Does not add up") : earlier.length && el("span.tag.warn", "Restated");
  return el(citations.length > 1 ? "button.amount.computed" : "button.amount", { onclick, title: note || null }, mark, text);
}

function checks(all) {
  const check = ({ name, source, period_start: start, period_end: end, holds, gap, note, citations }) => {
    const tag = el(holds ? "span.tag.good" : "span.tag.bad", holds ? "Holds" : `Fails by ${gap}`);
    const words = [tag, ` ${name[0].toUpperCase()}${name.slice(1)} `, el("span.quiet", joined(start ? `${start} to ${end}` : end, source))];
    const cards = el("div.cards", citations.map((each) => sourceCard(each, { others: citations })));
    return citations.length || note ? el("details.check", { open: !holds }, el("summary", words), note && el("p", note), cards) : el("p.check", words);
  };
  return all.toSorted((a, b) => a.holds - b.holds).map(check);
}

export const gaps = (lines) => lines.length && el("section.gaps", el("h3", "Not established"), el("ul", lines.map((line) => el("li", line))));

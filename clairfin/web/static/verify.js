// Checks a draft, and shows each statement beside what the reports give.

import { call } from "./api.js";
import { byId, chips, el, fill, noticed, onFiles, refill } from "./dom.js";
import { jobTask, onSubmit, saver, stem } from "./job.js";
import { tickedIds } from "./library.js";
import { sourceCard } from "./sources.js";
import { checkSize, takeDrops } from "./uploads.js";

const NOTHING = "The draft states no figure, direction or comparison that can be checked.";
const STATUSES = {
  contradicted: { name: "Contradicted", tone: "bad" },
  not_found: { name: "Not found", tone: "warn" },
  supported: { name: "Supported", tone: "good" },
};

export function startVerify() {
  const restore = ({ result }) => (byId("draft").value = result?.text ?? "");
  const start = jobTask("verify", { view, restore, noun: "statements checked" });
  const check = (file, pasted = false) =>
    start(() => {
      checkSize(file);
      const query = new URLSearchParams([["name", file.name], ["pasted", pasted], ...tickedIds().map((id) => ["documents", id])]);
      return call(`verify?${query}`, { file });
    });
  onSubmit(byId("verifying"), () => check(new File([byId("draft").value], "draft.md"), true));
  onFiles(byId("open-draft"), byId("draft-file"), ([file]) => check(file));
  takeDrops(byId("verify"), noticed(([file, ...more]) => {
    if (more.length) throw new Error("Drop one draft at a time. To add reports, use Add… beside their list.");
    return check(file);
  }));
}

function view(_, place) {
  const [summary, list, drawn] = [el("div.line.summary"), el("div"), new Map()];
  let [wanted, latest] = ["", null];
  fill(place, summary, list);
  return function draw(job) {
    const { statements } = (latest = job).result;
    if (!statements.length) return fill(summary, job.state === "done" && el("p.quiet", NOTHING));
    statements.forEach((each, at) => {
      if (!drawn.has(each.at)) list.insertBefore(drawn.set(each.at, statement(each)).get(each.at), list.children[at] ?? null);
      drawn.get(each.at).hidden = wanted !== "" && each.status !== wanted;
    });
    const counts = Object.entries(STATUSES).map(([status, { name }]) => [status, `${name} ${statements.filter((each) => each.status === status).length}`]);
    const choose = (status) => {
      wanted = status;
      draw(latest);
    };
    const name = `${stem(job.inputs.name)}-checked`;
    const files = job.state === "done" && [saver(job, "docx", name, "Download DOCX with comments"), saver(job, "xlsx", name)];
    refill(summary, chips("Show", [["", `All ${statements.length}`], ...counts], wanted, choose), files);
  };
}

function statement({ text, status, found, note, citations, conflicts }) {
  const { name, tone } = STATUSES[status];
  const others = [...citations, ...conflicts];
  const cards = [
    citations.map((each) => sourceCard(each, { others })),
    conflicts.map((each) => sourceCard(each, { others, tag: el("span.tag.warn", "Disagrees") })),
  ];
  return el(
    "section.checked",
    el("p", el(`span.tag.${tone}`, name), text),
    status === "contradicted" && found && el("p", "The reports give: ", el("strong", found)),
    el("p.quiet", note),
    others.length && el("div.cards", cards),
  );
}

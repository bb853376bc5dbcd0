// Checks a draft, and shows each statement beside what the reports give.

import { byId, download, el, joined, noticed, onFiles } from "./dom.js";
import { onSubmit, runJob } from "./job.js";
import { tickedIds } from "./library.js";
import { sourceCard } from "./sources.js";
import { checkSize, takeDrops } from "./uploads.js";

const STATUSES = {
  contradicted: { name: "Contradicted", tone: "bad" },
  not_found: { name: "Not found", tone: "warn" },
  supported: { name: "Supported", tone: "good" },
};

export function startVerify() {
  onSubmit(byId("verifying"), () => check(new File([byId("draft").value], "draft.md")));
  onFiles(byId("open-draft"), byId("draft-file"), ([file]) => check(file, file.name));
  takeDrops(byId("verify"), noticed(([file, ...more]) => {
    if (more.length) throw new Error("Drop one draft at a time. To add reports, use Add… beside their list.");
    return check(file, file.name);
  }));
}

const check = noticed((file, title) => {
  checkSize(file);
  const query = new URLSearchParams([["name", file.name], ...tickedIds().map((id) => ["documents", id])]);
  return runJob(byId("statements"), `verify?${query}`, { file }, "statements checked", (result) => drawn(result, title));
});

function drawn({ statements, ...files }, title) {
  if (!statements.length) return el("p.quiet", "The draft states no figure, direction or comparison that can be checked.");
  const counts = Object.entries(STATUSES).map(([status, { name }]) => {
    const count = statements.filter((each) => each.status === status).length;
    return count && `${count} ${name.toLowerCase()}`;
  });
  const name = `${(title ?? "draft").replace(/\.\w+$/, "")}-checked`;
  const saves = (kind) => () => download(`${name}.${kind}`, new Blob([Uint8Array.from(atob(files[kind]), (byte) => byte.charCodeAt(0))]));
  const summary = el(
    "div.line.summary",
    el("p", joined(title, counts)),
    el("button", { onclick: saves("docx") }, "Download DOCX with comments"),
    el("button", { onclick: saves("xlsx") }, "Download XLSX"),
  );
  return [summary, statements.map(statement)];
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

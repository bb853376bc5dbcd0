// How a claim was tried: its stages as they pass, and its record afterwards.

import { el, joined } from "./dom.js";

const STAGES = ["Evidence", "Debate", "Audit"];
const AGENTS = {
  narrative: [0, "Reading prose, tables and charts"],
  tabular: [0, "Reading prose, tables and charts"],
  visual: [0, "Reading prose, tables and charts"],
  ledger_guardian: [0, "Weighing the evidence"],
  affirmative: [1, "Drafting"],
  custody: [1, "Checking the draft against its evidence"],
  repair: [1, "Repairing the draft"],
  adversarial: [1, "Attacking the draft"],
  judge: [2, "Ruling"],
};

/** An element that follows the graph's steps, and the function to give each step to. */
export function liveTrial(question) {
  const element = el("div.live", el("p.quiet.working", "Planning"));
  const claims = new Map();
  const onStep = ({ agent, claim, text }) => {
    if (!claim || !AGENTS[agent]) return;
    if (!claims.size) element.replaceChildren();
    if (!claims.has(claim)) {
      const parts = { steps: STAGES.map((name) => el("li", name)), doing: el("span.quiet") };
      element.append(el("p", text !== question && text), el("div.line", el("ol.stages", parts.steps), parts.doing));
      claims.set(claim, parts);
    }
    const { steps, doing } = claims.get(claim);
    const [stage, words] = AGENTS[agent];
    steps.forEach((step, at) => {
      step.className = at === stage ? "working" : at > stage ? "" : step.className ? "done" : "skipped";
    });
    doing.textContent = words;
  };
  return { element, onStep };
}

const share = (number) => number.toFixed(2);
const part = (title, lines, none) => [el("h4", title), el("ul", (lines.length ? lines : [none]).map((line) => el("li", line)))];

export function trialRecord(claim) {
  const { ledger, debate, custody, docket } = claim.trial;
  const entries = ledger.map((edge) =>
    joined(`${edge.kind} “${edge.source}” ${edge.relation} ${edge.target}`, edge.confidence != null && share(edge.confidence)),
  );
  const rounds = debate.map(({ statement, critique }, round) => {
    const attacks = critique.attacks.map((each) => `${each.severity} ${each.kind.replaceAll("_", " ")} attack: ${each.detail}`);
    const replies = (attacks.length ? attacks : ["No attack."]).map((attack) => el("p.quiet", attack));
    return [`${round ? `Rebuttal ${round}` : "Opening draft"}: ${statement}`, replies];
  });
  const checks = custody.map(({ stage, grounded, entailment, fault }) =>
    joined(stage, grounded ? "grounded" : "not grounded", entailment && `${entailment.label} (${share(entailment.confidence)})`, fault),
  );
  const ruling = docket ? [`${docket.winner.replace("_", " ")} has the most authority, with support ${share(docket.support)}`] : [];
  const undebated = claim.escalated ? "No draft reached the adversary." : "Coverage was high enough to go straight to the audit.";
  return el(
    "details.record",
    el("summary", "How it was tried"),
    part(`Evidence, with coverage ${share(claim.coverage)}`, entries, "None was admitted."),
    part("Debate", rounds, undebated),
    part("Audit", [...checks, ...ruling], "There was no draft to audit."),
  );
}

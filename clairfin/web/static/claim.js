// One claim of an answer: its statement, workings, conflicts and other candidates.

import { counted, el } from "./dom.js";
import { opens, sourceCard } from "./sources.js";
import { trialRecord } from "./trial.js";

const MOST_CARDS = 6;
let busy = false;

/** The second click of a double click may come before the answer is drawn again, or land on what replaces it. */
const once = (action) => async (event) => {
  if (busy || event.detail > 1) return;
  busy = true;
  try {
    await action();
  } finally {
    busy = false;
  }
};

/** `choosing` is { offered, chosen, choose } where the user may pick other evidence. */
export function claimView(claim, answer, choosing) {
  const others = [...claim.citations, ...claim.conflicts];
  const card = (citation, tag) => {
    const operand = !claim.citations.includes(citation) && choosing?.offered[citation.id];
    const mine = choosing?.chosen.includes(citation.id) && claim.citations.includes(citation);
    const label = claim.workings.length && !["quote", "the_answer"].includes(operand) ? `Use for ${operand}` : "Use this";
    const choose = operand && { label, onclick: once(() => choosing.choose(citation.id)) };
    return sourceCard(citation, { others, choose, tag: [tag, mine && el("span.tag.mine", "Your choice")] });
  };
  const operands = claim.workings.flatMap((working) => Object.values(working.operands).flat());
  const disputed = [...claim.disputes.flat().filter(() => claim.conflicts.length), ...claim.conflicts.map(({ id }) => id)];
  const plain = claim.citations.filter(({ id }) => !operands.includes(id) && !disputed.includes(id));
  const workings = el("div.workings", { tabindex: -1 }, claim.workings.map((each) => working(each, claim, card)));
  return el(
    "section.claim",
    answer.claims.length > 1 && el("h3", claim.text),
    el("p.statement", claim.passed ? statement(claim, others, workings) : claim.cause),
    claim.caution && el("p.caution", { role: "alert" }, claim.caution),
    el("p.ruling", ruling(claim, answer), claim.reviewed && choosing && undo(choosing)),
    claim.workings.length && workings,
    plain.length && el("div.cards", plain.map((citation) => card(citation))),
    claim.conflicts.length && conflict(claim, others.filter(({ id }) => disputed.includes(id)), card),
    candidates(claim, claim.nearest.filter(({ id }) => !others.some((each) => each.id === id)), card),
    trialRecord(claim),
  );
}

function statement(claim, cited, workings) {
  return claim.pieces.map(({ text, citation, computed }) => {
    if (!citation && !computed) return text;
    const onclick = computed ? () => workings.focus() : opens([cited.find(({ id }) => id === citation)], cited);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.currentTarget.click();
    };
    // A span, because a button cannot wrap across lines as a quotation must.
    const title = computed ? "Computed: show the formula" : "Show it on the page";
    return el(computed ? "span.figure.computed" : "span.figure", { role: "button", tabindex: 0, title, onclick, onkeydown }, text);
  });
}

function ruling(claim, answer) {
  if (claim.reviewed) return [el("span.tag.mine", "Your choice"), el("span.quiet", "Recomputed, not audited")];
  return (claim.passed || claim.failed || answer.claims.length > 1) && el(`span.tag.${claim.signal.tone}`, claim.signal.text);
}

const undo = ({ choose }) => el("button.plain", { onclick: once(() => choose(null)) }, "Undo");

/** A peak shows the figure that is the peak, and a long series is folded away. */
function working({ formula, arithmetic, outcome, operands, deciding }, claim, card) {
  const named = Object.keys(operands).length > 1;
  const members = Object.entries(operands).flatMap(([name, ids]) =>
    ids.map((id) => ({ id, card: card(claim.citations.find((each) => each.id === id), named && el("code.tag", name)) })),
  );
  const stays = ({ id }) => (deciding.length ? deciding.includes(id) : members.length <= MOST_CARDS);
  const [shown, folded] = [members.filter(stays), members.filter((each) => !stays(each))];
  const cards = (some) => el("div.cards", some.map((each) => each.card));
  return [
    el("p.formula", el("code.quiet", formula), el("code", `${arithmetic} = `, el("strong", outcome))),
    shown.length && cards(shown),
    folded.length && el("details", el("summary", counted(folded.length, shown.length ? "other figure" : "figure")), cards(folded)),
  ];
}

function conflict(claim, sides, card) {
  const tag = (side) => claim.passed && (claim.citations.includes(side) ? el("span.tag.good", "Used") : el("span.tag.warn", "Disagrees"));
  const compare = sides.length > 1 && el("button.plain", { onclick: opens(sides.slice(0, 3)) }, "Compare the pages");
  return el(
    "div.conflict",
    el("div.heading", el("h4", "The sources disagree"), compare),
    el("div.cards", sides.map((side) => card(side, tag(side)))),
  );
}

function candidates(claim, nearest, card) {
  if (!nearest.length) return null;
  const title = claim.passed ? counted(nearest.length, "other candidate") : "What came nearest";
  return el("details", { open: !claim.passed }, el("summary", title), el("div.cards", nearest.map((each) => card(each))));
}

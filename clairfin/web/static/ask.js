// A conversation: asking, following up, and choosing other evidence.

import { call, post, request, watch } from "./api.js";
import { claimView } from "./claim.js";
import { byId, download, el, fill, noticed, problem } from "./dom.js";
import { ENDINGS, outdatedNote } from "./job.js";
import { refreshLibrary, tickedIds, tickOnly } from "./library.js";
import { noteOpen, openIn, opensWith } from "./tasks.js";
import { liveTrial } from "./trial.js";
import { closeViewer } from "./viewer.js";

const LONGEST_HEADLINE = 60;
const pathOf = (turn) => `conversations/${turn.conversation}/${turn.id}`;
let latest = 0;
const isBusy = () => byId("exchanges").querySelector("[aria-busy]");

export function startAsking() {
  const [form, question] = [byId("asking"), byId("question")];
  question.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = question.value.trim();
    if (!typed || isBusy()) return;
    question.value = "";
    ask(typed, tickedIds());
  });
  opensWith("ask", async (id) => {
    const turns = await open(id);
    if (turns.length) tickOnly(turns.at(-1).documents?.length ? turns.at(-1).sources_now : []);
    byId("exchanges").lastChild?.scrollIntoView();
  });
  addEventListener("library", noticed(({ detail }) => detail.lost && openIn("ask") && open(openIn("ask"))));
  settle();
}

/** Shows a conversation, or with none starts a new one. */
async function open(id) {
  const own = ++latest;
  const turns = id ? await call(`conversations/${id}`) : [];
  if (own !== latest) return [];
  const articles = turns.map(() => el("article"));
  fill(byId("exchanges"), articles);
  turns.forEach((turn, at) => show(articles[at], turn));
  noteOpen("ask", id);
  settle();
  return turns;
}

function settle() {
  byId("welcome").hidden = byId("exchanges").hasChildNodes();
  byId("question").placeholder = openIn("ask") ? "Ask a follow-up, or another question" : "Ask about a figure, a trend or a cause";
}

async function ask(question, documents) {
  const article = el("article", { "aria-busy": "true" }, el("h2", question));
  byId("exchanges").append(article);
  settle();
  article.scrollIntoView();
  try {
    const turn = await post("ask", { question, documents, conversation: openIn("ask") });
    if (!article.isConnected) return;
    noteOpen("ask", turn.conversation);
    settle();
    show(article, turn);
  } catch (error) {
    // The server never took it, so it goes back in the box.
    article.removeAttribute("aria-busy");
    article.append(problem(error));
    if (article.isConnected) byId("question").value ||= question;
    noticed(refreshLibrary)();
  }
}

function show(article, turn) {
  if (article.contains(document.activeElement)) byId("question").focus();
  if (turn.state === "running") return follow(article, turn);
  article.removeAttribute("aria-busy");
  return turn.answer ? drawn(article, turn) : unanswered(article, turn);
}

function follow(article, turn) {
  const live = liveTrial(turn.typed);
  const stop = el("button.plain", { onclick: noticed(() => post(`jobs/${turn.id}/stop`)) }, "Stop");
  article.setAttribute("aria-busy", "true");
  fill(article, el("h2", turn.typed), live.element, stop);
  let told = 0;
  const update = (now) => {
    if (now.state === "running") {
      for (const step of now.progress.steps?.slice(told) ?? []) {
        live.onStep(step);
        told += 1;
      }
      return true;
    }
    show(article, now);
    article.scrollIntoView();
    noteOpen("ask", turn.conversation);
    noticed(refreshLibrary)();
    return false;
  };
  watch(pathOf(turn), update, () => article.isConnected).catch((error) => {
    article.removeAttribute("aria-busy");
    fill(article, el("h2", turn.typed), problem(error));
  });
}

function unanswered(article, turn) {
  const retry = noticed(async () => {
    if (turn.state === "unreadable") return ask(turn.typed, tickedIds());
    await post(`jobs/${turn.id}/resume`);
    show(article, { ...turn, state: "running" });
  });
  fill(
    article,
    el("h2", turn.typed),
    turn.error ? problem({ message: turn.error }) : el("p.quiet", ENDINGS[turn.state]),
    outdated(turn, turn.typed) || (turn.askable !== false && el("button", { onclick: retry }, "Ask again")),
  );
}

function outdated(turn, question) {
  const onclick = () => isBusy() || ask(question, turn.sources_now);
  const words = turn.sources_now?.length ? "Ask again" : "Ask the other reports";
  return turn.outdated?.length && outdatedNote(turn.outdated, el("button", { onclick }, words));
}

function drawn(article, exchange) {
  const { answer, typed } = exchange;
  const path = pathOf(exchange);
  const choosing = (claim) => ({
    offered: exchange.choosable[claim.id],
    chosen: exchange.chosen[claim.id] ?? [],
    choose: noticed(async (evidence) => {
      const reworked = await call(`${path}/choice`, { json: { claim: claim.id, evidence } });
      closeViewer();
      drawn(article, reworked).querySelector(".short").focus();
    }),
  });
  const audit = noticed(async () => download("audit.html", await (await request(`${path}/audit`)).blob()));
  fill(
    article,
    el("h2", typed),
    answer.question !== typed && el("p.quiet", `Taken as: ${answer.question}`),
    outdated(exchange, answer.question),
    headline(answer, article),
    answer.claims.map((claim) => claimView(claim, answer, choosing(claim))),
    exchange.unsaved && el("p.quiet", exchange.unsaved),
    el("button.plain.audit", { onclick: audit }, "Download the audit file"),
  );
  return article;
}

/** A headline that is one figure does what that figure does in the statement. */
function headline({ short_answer: text, abstained, claims }, article) {
  const linked = claims.length === 1 && claims[0].pieces.some((piece) => piece.text === text);
  const onclick = () => linked && [...article.querySelectorAll(".figure")].find((each) => each.textContent === text)?.click();
  const kind = abstained ? ".none" : text.length > LONGEST_HEADLINE ? ".long" : "";
  return el(`p.short${kind}${linked ? ".linked" : ""}`, { tabindex: -1, onclick }, text || "Not established");
}

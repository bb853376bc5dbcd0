// Takes files from the picker or a drop, and shows each one being read.

import { call, post, watch } from "./api.js";
import { byId, el, joined, noticed, onFiles, problem, refill } from "./dom.js";
import { ENDINGS } from "./job.js";
import { allDocuments, refreshLibrary, tickedIds, tickOnly, uploadMegabytes } from "./library.js";
import { showSide } from "./tasks.js";

const STAGES = { reading: "Reading", embedding: "Indexing" };
const UNSENT = "Not received in full. Unless another tab is still sending it, add it again.";
// By a job's id: what this page is still to send, why sending failed, and what to tick once it is read.
const [sending, faults, awaited] = [new Map(), new Map(), new Map()];
const refused = new Map();
let [listed, latest] = [[], 0];
// One at a time: a browser has few connections to a server, and questions need one.
let queue = Promise.resolve();
const takers = new Map();

/** While `task` is open, dropped files go to `take` and not to the library. */
export const takeDrops = (task, take) => takers.set(task, take);

export function startUploads() {
  refresh();
  addEventListener("beforeunload", (event) => sending.size && event.preventDefault());
  onFiles(byId("add"), byId("files"), add);
  byId("first-report").querySelector("button").addEventListener("click", () => byId("files").click());
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const dropping = (on) => document.body.classList.toggle("dropping", on);
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dropping(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || dropping(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dropping(false);
    const take = takers.get(document.querySelector(".task:not([hidden])")) ?? add;
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });
}

/** A browser reports a refusal in mid-upload as a lost connection, so the size is checked here too. */
export function checkSize(file) {
  const most = uploadMegabytes();
  if (file.size > most * 1e6) throw new Error(`${file.name} is over the limit of ${most} MB. Split it.`);
}

const add = noticed(async (files) => {
  showSide(true);
  // All are announced before any is sent, so that a reload loses none without a word.
  const announced = [];
  for (const file of files) {
    try {
      checkSize(file);
      const job = await post(`uploads?${new URLSearchParams({ name: file.name })}`);
      sending.set(job.id, new AbortController());
      announced.push([job, file]);
    } catch (error) {
      refused.set(file.name, error);
    }
  }
  for (const [job, file] of announced) queue = queue.then(() => send(job, file));
  refresh();
});

async function send({ id, title }, file) {
  const { signal } = sending.get(id);
  try {
    await call(`uploads/${id}/file`, { file, signal });
    awaited.set(id, title);
    const lost = listed.filter((each) => each.title === title && each.state === "unsent" && !sending.has(each.id));
    await Promise.all(lost.map((each) => call(`jobs/${each.id}`, { method: "DELETE" })));
  } catch (error) {
    if (!signal.aborted) faults.set(id, error.message);
  }
  sending.delete(id);
  refresh();
}

const refresh = noticed(() => {
  const own = ++latest;
  return watch("uploads", draw, () => own === latest);
});

function draw(jobs) {
  listed = jobs;
  jobs.filter((each) => each.state === "running").forEach(({ id, title }) => awaited.set(id, title));
  const finished = [...awaited].filter(([id]) => !jobs.some((each) => each.id === id));
  finished.forEach(([id]) => awaited.delete(id));
  if (finished.length) tick(finished.map(([, name]) => name));
  if (!jobs.length && !refused.size && byId("uploads").contains(document.activeElement)) byId("add").focus();
  refill(byId("uploads"), jobs.map(row), [...refused].map(refusal));
  return jobs.some((each) => each.state === "running");
}

const tick = noticed(async (names) => {
  await refreshLibrary();
  tickOnly([...tickedIds(), ...allDocuments().filter((each) => names.includes(each.uploaded_as)).map((each) => each.id)]);
});

function refusal([key, error]) {
  const onclick = () => refused.delete(key) && draw(listed);
  return el("li", problem(error), el("div.line", el("button.plain", { onclick, "data-key": key }, "Dismiss")));
}

function row({ id, title, state, progress: { stage, done, of, doing, rival }, error }) {
  const button = (words, action) =>
    el("button.plain", { "data-key": joined(id, words, rival), "aria-label": `${words}: ${title}`, onclick: noticed(() => action().then(refresh)) }, words);
  const discard = (words) =>
    button(words, () => {
      sending.get(id)?.abort();
      awaited.delete(id);
      return call(`jobs/${id}`, { method: "DELETE" });
    });
  const restart = (words, path, json) => button(words, () => post(path, json).then(() => awaited.set(id, title)));
  const parts = (words, ...buttons) => el("li", el("span.name", { title }, title), words, el("div.line", buttons));
  const bar = el("progress", { "aria-label": title, max: of, value: done });
  if (sending.has(id)) return parts(el("span.quiet", "Sending"), bar, discard("Cancel"));
  if (state === "unsent") return parts(el("p.error", faults.get(id) ?? UNSENT), discard("Dismiss"));
  if (state === "running") {
    const words = stage ? `${STAGES[stage] ?? stage}, ${done} of ${of}` : doing ? "Opening" : "Waiting";
    return parts(el("span.quiet", words), bar, button("Stop", () => post(`jobs/${id}/stop`)));
  }
  if (rival) return parts(el("p.ended", error), restart("Replace it", `uploads/${id}/replace`, { replaces: rival }), discard("Keep the earlier"));
  return parts(el(error ? "p.error" : "p.ended", error ?? ENDINGS[state]), restart(error ? "Try again" : "Carry on", `jobs/${id}/resume`), discard("Dismiss"));
}

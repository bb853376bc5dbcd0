// Takes files from the picker or a drop, and shows each one being read.

import { follow } from "./api.js";
import { byId, el, fill, onFiles, problem } from "./dom.js";
import { refreshLibrary, tickedIds, tickOnly, uploadMegabytes, wasUploaded } from "./library.js";
import { showSide } from "./tasks.js";

const STAGES = { reading: "Reading", embedding: "Indexing" };
// One at a time: a browser has few connections to a server, and questions need one.
let queue = Promise.resolve();
const takers = new Map();

/** While `task` is open, dropped files go to `take` and not to the library. */
export const takeDrops = (task, take) => takers.set(task, take);

export function startUploads() {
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

function add(files) {
  showSide(true);
  for (const file of files) {
    const status = el("span.quiet", "Waiting");
    const bar = el("progress", { "aria-label": file.name });
    const row = el("li", el("span.name", file.name), status, bar);
    byId("uploads").append(row);
    const failed = (error) => fill(row, problem(error), el("button.plain", { onclick: () => row.remove() }, "Dismiss"));
    queue = queue.then(() => upload(file, status, bar)).then(() => row.remove(), failed);
  }
}

async function upload(file, status, bar) {
  checkSize(file);
  if (wasUploaded(file.name) && !confirm(`Replace the ${file.name} that was uploaded before? To keep both, rename this one.`)) return;
  status.textContent = "Opening";
  const entry = await follow(`documents?${new URLSearchParams({ name: file.name })}`, { file }, (step) => {
    status.textContent = `${STAGES[step.stage] ?? step.stage}, ${step.done} of ${step.of}`;
    Object.assign(bar, { max: step.of || 1, value: step.done });
  });
  await refreshLibrary();
  tickOnly([...tickedIds(), entry.id]);
}

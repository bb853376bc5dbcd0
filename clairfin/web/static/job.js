// Shows a job of the server's in its task: how it is going, what it has made so far, and how it ended.

import { post, request, watch } from "./api.js";
import { byId, download, el, fill, joined, noticed, problem, refill } from "./dom.js";
import { when } from "./history.js";
import { refreshLibrary, tickOnly } from "./library.js";
import { noteOpen, openIn, opensWith } from "./tasks.js";
import { closeViewer } from "./viewer.js";

export const ENDINGS = { stopped: "Stopped.", interrupted: "Interrupted when the server stopped." };

/**
 * Gives the function that starts a job, from a function that posts it.
 * `view(job, place)` is called once there is a result, and gives the function that draws it and each later one.
 * `restore(job)` puts an earlier job's inputs back in the form. `noun` is what its progress counts.
 */
export function jobTask(task, { view, restore = () => {}, noun }) {
  const place = byId(task).querySelector(".work");
  let [latest, update] = [0, () => {}];

  async function follow(id, isEarlier) {
    const own = ++latest;
    closeViewer();
    noteOpen(task, id);
    if (!id) return fill(place);
    const [head, body] = [el("header.job"), el("div.result")];
    fill(place, head, body);
    let [draw, was, asks] = [null, null, 0];
    const show = (job) => {
      if (!was && isEarlier) {
        tickOnly(job.inputs.everywhere ? [] : job.reports_now);
        restore(job);
      }
      refill(head, heading(job, noun, { resume: act(`jobs/${id}/resume`), stop: act(`jobs/${id}/stop`), again: () => start(() => post(`jobs/${id}/again`)) }));
      if (job.result) (draw ??= view(job, body))(job);
      if (was && was !== job.state) {
        noteOpen(task, id);
        noticed(refreshLibrary)();
      }
      was = job.state;
      return job.state === "running";
    };
    const act = (path) => noticed(() => post(path).then(update));
    update = () => {
      const ask = ++asks;
      return watch(`jobs/${id}`, show, () => own === latest && ask === asks).catch((error) => own === latest && fill(head, problem(error)));
    };
    await update();
  }

  let posting = false;
  const start = noticed(async (posted) => {
    if (posting) return;
    posting = true;
    fill(byId("notice"));
    try {
      follow((await posted()).id, false);
    } finally {
      posting = false;
    }
  });

  opensWith(task, (id) => void follow(id, true));
  addEventListener("library", ({ detail }) => detail.lost && openIn(task) && update());
  return start;
}

function heading(job, noun, { stop, resume, again }) {
  const { done, of, doing } = job.progress;
  const button = (onclick, words) => el("button", { onclick, "data-key": words }, words);
  const count = of && `${done} of ${of} ${noun}`;
  const going = () =>
    el("div.line", el("span.quiet", count || doing || "Waiting for other work"), el("progress", { "aria-label": "Progress", max: of, value: done }), button(stop, "Stop"));
  const unfinished = !["running", "done"].includes(job.state);
  return [
    el("div.heading", el("h2", { title: job.title }, job.title), job.state === "running" ? going() : el("span.quiet", when(job.started))),
    job.error && problem({ message: job.error }),
    job.outdated.length && job.state !== "running"
      ? outdatedNote(job.outdated, button(again, "Run again"))
      : unfinished && el("div.line.ended", !job.error && el("p", ENDINGS[job.state], count && ` ${count}.`), button(resume, job.error ? "Try again" : "Carry on")),
    job.error && !job.outdated.length && job.state === "done" && button(again, "Run again"),
    job.unsaved && el("p.quiet", job.unsaved),
  ];
}

export function outdatedNote(reports, offer) {
  const fates = reports.map(({ name, replaced }) => `${name} has since been ${replaced ? "replaced" : "removed"}`);
  return el("div.line.outdated", el("p", el("strong", "Out of date. "), `${joined(fates)}.`), offer);
}

/** A button that downloads one of a job's files. */
export function saver(job, kind, name, words = `Download ${kind.toUpperCase()}`) {
  const onclick = noticed(async () => download(`${name}.${kind}`, await (await request(`jobs/${job.id}/files/${kind}`)).blob()));
  return el("button", { onclick, "data-key": kind }, words);
}

export const stem = (name) => name.replace(/^.*\/|\.\w+$/g, "");

/** For a result that comes whole, and is drawn once. */
export const whole = (draw) => (job, place) => {
  draw(job, place);
  return () => {};
};

/** Ctrl-Enter submits too, since Enter makes a new line. */
export function onSubmit(form, action) {
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

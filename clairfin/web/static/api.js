// Calls to the server. A failure is thrown as an Error whose message the user can read.

import { askForToken, authorization } from "./token.js";

const UNREACHABLE = "The server cannot be reached. Check that it is still running, then try again.";
const CUT_SHORT = "The server stopped before it had finished. Its log may say why.";
const [SOONEST_MS, LATEST_MS] = [150, 1000];
const REST = 3;

class Unreachable extends Error {}

export async function request(path, { method, json, file, signal } = {}) {
  // Pasted text may end in half an emoji, which is no character.
  const body = json ? JSON.stringify(json, (_, value) => value?.toWellFormed?.() ?? value) : file;
  const type = json ? "application/json" : "application/octet-stream";
  for (;;) {
    const headers = { ...(body && { "Content-Type": type }), ...authorization() };
    const options = { method: method ?? (body ? "POST" : "GET"), headers, body, signal };
    const response = await fetch(`api/${path}`, options).catch((error) => rethrow(error, UNREACHABLE));
    if (response.ok) return response;
    if (response.status !== 401) {
      const reply = await response.json().catch(() => ({}));
      throw reply.error ? new Error(reply.error) : new Unreachable(CUT_SHORT);
    }
    await askForToken();
  }
}

function rethrow(error, message) {
  throw error.name === "AbortError" ? new Error("Stopped.") : new Unreachable(message);
}

export const call = async (path, options) => (await request(path, options)).json().catch((error) => rethrow(error, CUT_SHORT));

export const post = (path, json) => call(path, { method: "POST", json });

/** Gives `show` each reply for as long as it returns true. It waits out a server that is away, and says so. */
export async function watch(path, show, wanted = () => true) {
  for (let pause = SOONEST_MS; wanted(); pause = Math.min(pause * 1.3, LATEST_MS)) {
    const began = performance.now();
    const reply = await call(path).catch((error) => (error instanceof Unreachable ? null : Promise.reject(error)));
    document.getElementById("away").hidden = reply !== null;
    if (!wanted() || (reply && !show(reply))) return;
    // A large grid is slow to send, and asking for it must leave the server time to fill it.
    const rest = Math.max(pause, REST * (performance.now() - began));
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

// Calls to the server. A failure is thrown as an Error whose message the user can read.

import { askForToken, authorization } from "./token.js";

const UNREACHABLE = "The server cannot be reached. Check that it is still running, then try again.";
const CUT_SHORT = "The server stopped before it had finished. Its log may say why.";

export async function request(path, { method, json, file, accept = "*/*", signal } = {}) {
  const body = json ? JSON.stringify(json) : file;
  const type = json ? "application/json" : "application/octet-stream";
  for (;;) {
    const headers = { Accept: accept, ...(body && { "Content-Type": type }), ...authorization() };
    const options = { method: method ?? (body ? "POST" : "GET"), headers, body, signal };
    const response = await fetch(`api/${path}`, options).catch((error) => rethrow(error, UNREACHABLE));
    if (response.ok) return response;
    if (response.status !== 401) {
      const reply = await response.json().catch(() => ({}));
      throw new Error(reply.error ?? CUT_SHORT);
    }
    await askForToken();
  }
}

function rethrow(error, message) {
  throw new Error(error.name === "AbortError" ? "Stopped." : message);
}

export const call = async (path, options) => (await request(path, options)).json();

/** Resolves to the result, and tells `onProgress` of each step on the way. */
export async function follow(path, options, onProgress) {
  const response = await request(path, { ...options, accept: "application/x-ndjson" });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { value, done } = await reader.read().catch((error) => rethrow(error, CUT_SHORT));
    if (done) throw new Error(CUT_SHORT);
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.error) throw new Error(event.error);
      if (event.result) return event.result;
      onProgress(event.progress);
    }
  }
}

// The server's token. It travels in a header and never in a cookie, which another site could ride on.

import { byId } from "./dom.js";

const KEY = "clairfin-token";
let asking = null;

export function authorization() {
  const token = sessionStorage.getItem(KEY);
  // A header holds bytes, so the token goes as those of its UTF-8.
  return token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
}

/** Resolves once the user has given one. Requests that are refused together share one dialog. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const [dialog, input] = [byId("lock"), byId("token")];
    byId("wrong-token").hidden = !sessionStorage.getItem(KEY);
    dialog.onclose = () => {
      sessionStorage.setItem(KEY, input.value.trim());
      input.value = "";
      asking = null;
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}

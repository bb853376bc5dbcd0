// The list of earlier conversations. The one in view is named in the address, so a reload keeps it.

import { call } from "./api.js";
import { currentConversation, showExchanges } from "./ask.js";
import { byId, el, fill, noticed } from "./dom.js";
import { showTask } from "./tasks.js";

export async function startConversations() {
  byId("fresh").addEventListener("click", () => open(null));
  const named = location.hash.match(/^#([0-9a-f]+)$/);
  if (named) await open(named[1]);
  await refreshConversations();
}

export const refreshConversations = noticed(async () => {
  const current = currentConversation();
  history.replaceState(null, "", current ? `#${current}` : location.pathname);
  const listed = await call("conversations");
  const rows = listed.map(({ id, title }) =>
    el(
      "li",
      el("button.name", { title, "aria-current": String(id === current), onclick: () => open(id) }, title),
      el("button.remove", { "aria-label": `Delete the conversation ${title}`, onclick: () => forget(id, title) }, "×"),
    ),
  );
  fill(byId("conversations"), rows.length ? rows : el("li.quiet", "Your questions will be kept here."));
});

const open = noticed(async (id) => {
  const exchanges = id ? await call(`conversations/${id}`) : [];
  showTask("ask");
  showExchanges(exchanges);
  await refreshConversations();
});

const forget = noticed(async (id, title) => {
  if (!confirm(`Delete “${title}” and its follow-ups?`)) return;
  await call(`conversations/${id}`, { method: "DELETE" });
  if (id === currentConversation()) showExchanges([]);
  await refreshConversations();
  byId("fresh").focus();
});

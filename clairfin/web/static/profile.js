// What a report says about itself, and the user's corrections of it.

import { call } from "./api.js";
import { el, fill, problem } from "./dom.js";

const PARTS = {
  issuer: ["Issuer", ""],
  period: ["Period that it reports on", "FY2024, or Q3 2024"],
  year_end: ["Fiscal year end", "30 June"],
  currency: ["Currency", "USD"],
  scale: ["Scale, where a table states none"],
};

/** Resolves when the dialog has closed. */
export async function correctProfile(id) {
  const path = `documents/${id}/profile`;
  const profile = await call(path);
  const shown = { ...profile, scale: profile.scale || (profile.corrected.includes("scale") ? "units" : "") };
  const fault = el("div");
  const send = (json) => call(path, { json }).then(() => dialog.close(), (error) => fill(fault, problem(error)));
  const onsubmit = (event) => {
    event.preventDefault();
    const changed = [...new FormData(event.target)].filter(([part, value]) => value.trim() !== shown[part]);
    return changed.length ? send(Object.fromEntries(changed)) : dialog.close();
  };
  const dialog = el(
    "dialog.profile",
    { "aria-label": `Profile of ${profile.name}` },
    el(
      "form",
      { onsubmit },
      el("h2", profile.name),
      Object.keys(PARTS).map((part) => field(part, shown)),
      el("p.quiet", "A correction applies to new answers. Earlier ones stay as they were."),
      fault,
      el(
        "div.line",
        el("button.primary", "Save"),
        el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
        profile.corrected.length && el("button.plain", { type: "button", onclick: () => send({ reset: true }) }, "Undo my corrections"),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed));
  dialog.remove();
}

function field(name, profile) {
  const [label, example] = PARTS[name];
  const option = (value) => el("option", { value, selected: value === profile.scale }, value || "Not stated");
  const input =
    name === "scale"
      ? el("select", { name }, [...new Set([profile.scale, ...profile.scales])].map(option))
      : el("input", { type: "text", name, value: profile[name], placeholder: example ? `Not stated. Such as ${example}` : "Not stated" });
  return el("label", el("span", label, " ", profile.corrected.includes(name) && el("span.tag.mine", "Corrected")), input);
}

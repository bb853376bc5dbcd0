// Builds elements. Strings only ever become text nodes, so no document or question can add markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child);

/** el("button.plain", { onclick }, "Text"). The attributes are optional, and empty children are left out. */
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const fill = (place, ...children) => keepingFocus(place, () => place.replaceChildren(...present(children)));

/** If `change` removes what has the focus, that goes to its like, by `data-key`, or else to the place itself. */
function keepingFocus(place, change) {
  const held = place.contains(document.activeElement) && document.activeElement;
  change();
  if (!held || held === document.activeElement) return;
  const like = held.dataset.key && place.querySelector(`[data-key="${CSS.escape(held.dataset.key)}"]`);
  if (!like) place.tabIndex = -1;
  (like || place).focus({ preventScroll: true });
}

/** Where the focus goes when it has nowhere nearer. */
export const focusTask = (options) => document.querySelector(".task:not([hidden]) form :is(textarea, input[type=search], select, .primary)").focus(options);

export const joined = (...parts) => present(parts).join(" · ");

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const problem = (error) => el("p.error", { role: "alert" }, error.message);

/**
 * As `fill`, for what is drawn again and again. An element stays if its like is in the same place, so that it keeps its
 * focus, and a click on it is not lost. It keeps its handlers too: `data-key` tells apart those that act differently.
 */
export const refill = (place, ...children) => keepingFocus(place, () => merge(place, el("div", ...children)));

function merge(place, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, at) => {
    const old = place.childNodes[at];
    if (!old) return place.append(node);
    if (!node.tagName || node.tagName !== old.tagName || node.dataset.key !== old.dataset.key) return old.isEqualNode(node) || old.replaceWith(node);
    for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) old.setAttribute(name, value);
    merge(old, node);
  });
  while (place.childNodes.length > wanted.length) place.lastChild.remove();
}

/** Buttons of which one is pressed. `options` are [value, words]. */
export function chips(label, options, pressed, choose) {
  const chip = ([value, words]) =>
    el("button.chip", { "aria-pressed": String(value === pressed), "data-key": `${label} ${value}`, onclick: () => choose(value) }, words);
  return el("div.chips", { role: "group", "aria-label": label }, options.map(chip));
}

/** Wraps an action that has no place of its own to show a failure. */
export function noticed(action) {
  return async (...given) => {
    const notice = byId("notice");
    const onclick = () => {
      focusTask();
      fill(notice);
    };
    try {
      await action(...given);
    } catch (error) {
      fill(notice, el("p", error.message), el("button.plain", { onclick }, "Dismiss"));
    }
  };
}

/** A button that opens a file input, and hands over the files chosen. */
export function onFiles(button, input, take) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  });
}

export function download(name, blob) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Draws a page with a citation's box on it.

import { request } from "./api.js";
import { el, fill, problem } from "./dom.js";

const PAGES_KEPT = 24;
const MARGIN_PIXELS = 24;
const MOST_POINTS_OUTLINED = 3;
const kept = new Map();

/** Fetched and not linked, because an image's own request cannot carry the token. */
async function pageImage(document, page) {
  const path = `documents/${document}/pages/${page}`;
  if (!kept.has(path)) {
    kept.set(path, request(path).then((response) => response.blob()));
    if (kept.size > PAGES_KEPT) kept.delete(kept.keys().next().value);
  }
  const blob = await kept.get(path).catch((error) => {
    kept.delete(path);
    throw error;
  });
  return imageOf(blob, `Page ${page}`);
}

async function imageOf(blob, alt) {
  const image = el("img", { src: URL.createObjectURL(blob), alt });
  await image.decode();
  URL.revokeObjectURL(image.src);
  return image;
}

/** A table's title, headers and cited row as printed, however far apart they are. */
export function closeUp(citation) {
  const frame = el("div.close-up", { tabindex: 0, role: "region", "aria-label": "Close-up" }, el("p.quiet", "Drawing the close-up…"));
  request("close-up", { json: { citation } })
    .then(async (response) => imageOf(await response.blob(), "The table’s title, headers and cited row"))
    .then((image) => fill(frame, image), (error) => fill(frame, problem(error)));
  return frame;
}

function box(spec, [left, top, right, bottom]) {
  const mark = el(spec);
  const sides = { left, top, width: right - left, height: bottom - top };
  for (const [side, share] of Object.entries(sides)) mark.style[side] = `${share * 100}%`;
  return mark;
}

/** A frame that scrolls to the citation. `others` on the same page are outlined faintly. */
export function pageFrame(citation, page, others = []) {
  const frame = el("div.frame", { tabindex: 0, "aria-label": `Page ${page}` }, el("p.quiet", "Drawing the page…"));
  const here = (each) => each.bbox && each.document === citation.document && each.page === page;
  const faint = others.filter((each) => here(each) && each.id !== citation.id);
  // Outlines on a long run of points would hide the line that they were measured on.
  if (citation.modality === "chart" && faint.length > MOST_POINTS_OUTLINED) faint.length = 0;
  const highlight = here(citation) && box("div.highlight", citation.bbox);
  const draw = (image) => {
    fill(frame, el("div.paper", image, faint.map((each) => box("div.outline", each.bbox)), highlight));
    centre(frame);
  };
  pageImage(citation.document, page).then(draw, (error) => fill(frame, problem(error)));
  return frame;
}

/** Across the page it moves no further from the middle than it must, to keep the row's label in view. */
export function centre(frame) {
  const mark = frame.querySelector(".highlight");
  if (!mark) return;
  frame.scrollTop = mark.offsetTop + (mark.offsetHeight - frame.clientHeight) / 2;
  const middle = (frame.scrollWidth - frame.clientWidth) / 2;
  const least = mark.offsetLeft + mark.offsetWidth + 2 * MARGIN_PIXELS - frame.clientWidth;
  frame.scrollLeft = Math.min(Math.max(middle, least), mark.offsetLeft - MARGIN_PIXELS);
}

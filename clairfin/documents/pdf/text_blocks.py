"""The words that no table or chart took become paragraphs, in reading order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Literal

from clairfin.documents.model import Box, Origin, PassageKind, Run, enclosing
from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import Rect, bounds
from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.paragraphs import (
    BULLET,
    MAX_FLOW_PITCH,
    MAX_PITCH,
    MIN_WRAPPED_WORDS,
    NOTE_MARK,
    NUMBERING,
    SENTENCE_END,
    TextLine,
    dangles,
    paragraphs_of,
    text_line,
    text_lines,
)
from clairfin.documents.pdf.reading_order import (
    Piece,
    columns_of,
    exhibit_piece,
    gap_between,
    pieces_of,
    strips_of,
)

Edge = Literal["", "top", "bottom"]

MARGIN_SHARE = 0.1
EDGE_SHARE = 0.17
"""Text this near the top or bottom may prove to be a running header or footer."""
MAX_MARGIN_ROWS = 3
MAX_FOOTER_LETTERS = 90
MIN_FLOWING_LETTERS = 40
LOOK_BACK = 12
"""How many items may stand between the two parts of a paragraph."""
UNIT_WORDS = 2
"""How many words after a figure may be its unit."""
# In ems.
MARGIN_GAP = 0.8
APART = 4.0

_TYPED_RULE = re.compile(r"[_=.-]{5,}")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Block:
    """A paragraph, with what the whole document needs to tell a heading, a footnote or a running header."""

    text: str
    box: Box
    runs: tuple[Run, ...] = ()
    size: float = 0.0
    bold: bool = False
    colour: int = 0
    lines: int = 1
    marked: bool = False
    """Whether it opens with a footnote mark."""
    edge: Edge = ""
    origin: Origin = "native"
    kind: PassageKind | None = None
    """Set where a vision model has said."""
    overleaf: int | None = None
    """Where in `text` the next page starts."""

    @property
    def opening(self) -> str:
        return self.text.partition(" ")[0]

    def splice(self, start: int, end: int, letters: str) -> None:
        """Puts other letters in place of some, and keeps the runs on their words."""
        more = len(letters) - (end - start)
        self.text = self.text[:start] + letters + self.text[end:]
        self.runs = tuple(Run(a + more * (a > start), b + more * (b >= end), box) for a, b, box in self.runs)
        if self.overleaf is not None and self.overleaf > start:
            self.overleaf += more


def lay_out(page: Page, exhibits: Sequence[Rect]) -> list[Block | int]:
    """Paragraphs, and the index of each table or chart in `exhibits`, in reading order."""
    level = [word for word in page.words if not word.angle and not _TYPED_RULE.fullmatch(word.text)]
    pieces = pieces_of(level)
    strips = strips_of([*pieces, *(exhibit_piece(index, rect) for index, rect in enumerate(exhibits))])
    head = _margin_rows(page, strips, "top")
    foot = _margin_rows(page, strips[head:][::-1], "bottom")
    body = [piece for strip in strips[head : len(strips) - foot] for piece in strip]
    return [
        *_margin_blocks(page, strips[:head], "top"),
        *_rejoined([item for column in columns_of(body) for item in _column_items(page, column)]),
        *_sideways_blocks(page),
        *_margin_blocks(page, strips[len(strips) - foot :], "bottom"),
    ]


def _margin_rows(page: Page, strips: list[list[Piece]], edge: Edge) -> int:
    """How many of the outermost rows stand apart from the body, as running headers and footers do."""
    count = 0
    for index, strip in enumerate(strips[:MAX_MARGIN_ROWS]):
        depth = strip[0].top if edge == "top" else page.height - strip[0].bottom
        # A filing printed from a browser has its footer wherever the text ends.
        short = sum(piece.letters for piece in strip) < MAX_FOOTER_LETTERS
        loose = edge == "bottom" and index == 0 and short
        if not all(piece.words for piece in strip) or (depth > MARGIN_SHARE * page.height and not loose):
            break
        if index + 1 == len(strips):
            break
        pair = (strip, strips[index + 1]) if edge == "top" else (strips[index + 1], strip)
        if _is_one_sentence(*pair):
            continue
        if gap_between(*pair) > MARGIN_GAP or (index == 0 and _is_centred_number(page, strip)):
            count = index + 1
    return count


def _is_one_sentence(upper: list[Piece], lower: list[Piece]) -> bool:
    """Widely spaced prose may start or end inside the margin."""
    last, first = upper[-1], lower[0]
    if len(last.words) < MIN_WRAPPED_WORDS or not first.words or last.size != first.size:
        return False
    close = gap_between(upper, lower) < MAX_PITCH - 1
    return close and first.words[0].text[0].islower() and not SENTENCE_END.search(last.words[-1].text)


def _is_centred_number(page: Page, strip: list[Piece]) -> bool:
    [first, *others] = [word for piece in strip for word in piece.words]
    return (
        not others and first.text.isdigit() and abs(first.left + first.right - page.width) < 0.1 * page.width
    )


def _margin_blocks(page: Page, strips: list[list[Piece]], edge: Edge) -> list[Block]:
    blocks = []
    for column in columns_of([piece for strip in strips for piece in strip]):
        lines = [part for line in text_lines(column) for part in _far_apart(line)]
        blocks += [_block(page, paragraph, edge) for paragraph in paragraphs_of(lines)]
    return blocks


def _far_apart(line: TextLine) -> list[TextLine]:
    def goes_on(run: list[Word], word: Word) -> bool:
        return word.left - run[-1].right <= APART * line.size or run[-1].text.endswith(".")

    return [text_line(part) for part in runs_of(line.words, goes_on)]


def _sideways_blocks(page: Page) -> list[Block]:
    """Text up a margin, such as the running header of a turned page. Slanted text is a watermark."""
    blocks = []
    sideways = [word for word in page.words if word.angle in (90, 270)]
    for _, same in groupby(sideways, lambda word: round(word.left / word.size)):
        line = list(same)
        text = " ".join(word.text for word in line)
        box = page.box(bounds(line))
        blocks.append(Block(text, box, size=line[0].size, edge="bottom", origin=page.origin, kind="prose"))
    return blocks


def _column_items(page: Page, column: list[Piece]) -> list[Block | int]:
    items: list[Block | int] = []
    for is_text, group in groupby(sorted(column, key=attrgetter("top")), lambda piece: bool(piece.words)):
        if is_text:
            items += [_block(page, paragraph) for paragraph in paragraphs_of(text_lines(list(group)))]
        else:
            items += [piece.exhibit for piece in group]
    return items


def _rejoined(items: list[Block | int]) -> list[Block | int]:
    """A paragraph that flows around a chart or into the next column must keep its sentences whole."""
    kept: list[Block | int] = []
    for item in items:
        earlier = (block for block in reversed(kept[-LOOK_BACK:]) if isinstance(block, Block))
        if isinstance(item, int) or not (above := next((b for b in earlier if _flows_into(b, item)), None)):
            kept.append(item)
            continue
        above.text += joint(above.text, item.opening, line_start=True)
        shift = len(above.text)
        above.runs += tuple(Run(start + shift, end + shift, box) for start, end, box in item.runs)
        above.text, above.box = above.text + item.text, enclosing([above.box, item.box])
        above.lines, above.edge = above.lines + item.lines, ""
    return kept


def is_cut_short(block: Block) -> bool:
    """Whether it is running text that stops in the middle of a sentence."""
    return len(block.text) >= MIN_FLOWING_LETTERS and not SENTENCE_END.search(block.text[-2:])


def opens_afresh(block: Block) -> bool:
    return bool(NUMBERING.match(block.opening) or BULLET.match(block.opening) or block.marked)


def _flows_into(above: Block, below: Block) -> bool:
    if above.size != below.size or not is_cut_short(above) or opens_afresh(below):
        return False
    last, first = above.runs[-1].box, below.runs[0].box
    if first.bottom < last.top and first.left > above.box.right:
        return below.text[0].islower() and above.lines > 1
    pitch = (first.bottom - last.bottom) / max(last.bottom - last.top, 1e-6)
    beneath = first.left < above.box.right and below.box.right > above.box.left
    unfinished = dangles(above.text) or (above.lines > 2 and not above.bold and not below.bold)
    return bool(0.5 < pitch < MAX_FLOW_PITCH and beneath and (below.text[0].islower() or unfinished))


def prose_block(page: Page, lines: list[list[Word]]) -> Block:
    """Lines that are known to be one piece of prose. Having no size, it goes on from no other."""
    return replace(_block(page, [text_line(words) for words in lines]), size=0.0, edge="", kind="prose")


def _block(page: Page, lines: list[TextLine], edge: Edge = "") -> Block:
    opening = lines[0].words[0]
    text, runs = "", []
    for line in lines:
        # A mark is left out, so that it can never be read as a figure or as part of one.
        words = [word for word in line.words if not word.raised or word is opening]
        for group in _run_groups(words):
            text += joint(text, group[0].text, line_start=group[0] is words[0])
            start = len(text)
            text += " ".join([word.text for word in group])
            area = Rect(group[0].left, group[0].top, group[-1].right, group[0].bottom)
            runs.append(Run(start, len(text), page.box(area)))
    main = max(lines, key=lambda line: len(line.words))
    box = page.box(area := bounds([word for line in lines for word in line.words]))
    top, bottom = area.top / page.height, area.bottom / page.height
    return Block(
        text,
        box,
        tuple(runs),
        main.size,
        all(line.bold for line in lines),
        main.colour,
        len(lines),
        opening.raised or bool(NOTE_MARK.match(opening.text)),
        edge or ("top" if bottom < EDGE_SHARE else "bottom" if top > 1 - EDGE_SHARE else ""),
        page.origin,
    )


def _run_groups(words: list[Word]) -> list[list[Word]]:
    """A figure is quoted with its currency and scale, so the words around it also need boxes of their own."""
    figures = [index for index, word in enumerate(words) if _DIGIT.search(word.text)]
    starts = {0, *(index + step for index in figures for step in range(-1, UNIT_WORDS + 2))}
    groups: list[list[Word]] = []
    for index, word in enumerate(words):
        if index in starts or words[index - 1].text[-1] == ".":
            groups.append([])
        groups[-1].append(word)
    return groups


def joint(text: str, following: str, *, line_start: bool) -> str:
    """A word broken at a line's end keeps its hyphen until the whole document shows how it is spelt."""
    broken = line_start and len(text) > 1 and text[-1] in "-–" and text[-2].isalnum()
    if not text or (broken and following not in ("and", "or", "to")):
        return ""
    return "" if following in (".", ",", ";", ")", "%") else " "

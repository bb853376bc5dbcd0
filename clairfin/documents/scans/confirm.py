"""Checks a vision model's reading against the text layer or OCR, which also gives it boxes."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from clairfin.documents.model import Box, Place, Run, enclosing
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.scans.page_reader import SeenParagraph, SeenTable
from clairfin.documents.tables.raw_grid import Grid, GridCell

UNCONFIRMED = "[illegible]"
"""Stands in prose for a figure that must not be quoted."""

_DIGIT = re.compile(r"\d")
_NOISE = re.compile(r"[$€£¥₹%*\s]|[.,;:]+$")
PLAIN_DASHES = str.maketrans("–—−", "---")


class Witness(NamedTuple):
    text: str
    box: Box


Line = list[Witness]


def key(text: str) -> str:
    """Signs, brackets and separators count: they change a figure's value."""
    return _NOISE.sub("", text).translate(PLAIN_DASHES).casefold()


def _matched(tokens: Sequence[str], witnesses: Sequence[Witness]) -> dict[int, Witness]:
    matcher = SequenceMatcher(
        None, [key(t) for t in tokens], [key(w.text) for w in witnesses], autojunk=False
    )
    return {
        a + step: witnesses[b + step] for a, b, size in matcher.get_matching_blocks() for step in range(size)
    }


def confirmed_block(paragraph: SeenParagraph, lines: Sequence[Line], area: Box) -> Block:
    tokens = paragraph.text.split()
    witnesses = [witness for line in lines for witness in line]
    found = _matched(tokens, witnesses)
    # Where columns put the words in another order, a figure is still confirmed beside its neighbour.
    pairs = {(key(a.text), key(b.text)): (a, b) for a, b in pairwise(witnesses)}
    for index, pair in enumerate(pairwise(map(key, tokens))):
        for step, witness in enumerate(pairs.get(pair, ())):
            found.setdefault(index + step, witness)
    text, runs = "", []
    for index, token in enumerate(tokens):
        shown = token if index in found or not _DIGIT.search(token) else UNCONFIRMED
        text += " " * bool(text) + shown
        if index in found:
            runs.append(Run(len(text) - len(shown), len(text), found[index].box))
    box = enclosing(run.box for run in runs) if runs else area
    return Block(text, box, tuple(runs), origin="vision", kind=paragraph.kind)


def confirmed_grid(table: SeenTable, lines: Sequence[Line], number: int, area: Box) -> Grid:
    """A cell has a box only if it is printed on the line that best matches its row, in the same order."""
    free = list(lines)
    cells = []
    for row, texts in enumerate(table.rows):
        spans = _spans(texts, merge=row < table.header_rows)
        tokens = [(column, token) for column, _, text in spans for token in text.split() if key(token)]
        found = _on_best_line([token for _, token in tokens], free, header=row < table.header_rows)
        for column, span, text in spans:
            own = [index for index, (at, _) in enumerate(tokens) if at == column]
            boxes = [found[index].box for index in own if index in found]
            sure = all(index in found for index in own if _DIGIT.search(tokens[index][1]))
            place = Place(number, enclosing(boxes) if boxes and sure else None)
            cells.append(GridCell(" ".join(text.split()), row, column, place, column_span=span))
    boxes = [cell.place.box for cell in cells if cell.place.box]
    place = Place(number, enclosing(boxes) if boxes else area)
    return Grid(tuple(cells), place, table.header_rows, table.above, table.below, origin="vision")


def _spans(texts: Sequence[str], *, merge: bool) -> list[tuple[int, int, str]]:
    spans: list[tuple[int, int, str]] = []
    for column, text in enumerate(texts):
        if merge and column and text.strip() and text == texts[column - 1]:
            spans[-1] = (spans[-1][0], spans[-1][1] + 1, text)
        elif text.strip():
            spans.append((column, 1, text))
    return spans


def _on_best_line(tokens: list[str], free: list[Line], *, header: bool) -> dict[int, Witness]:
    """What is matched leaves its line, so that no printed figure confirms two cells."""
    keys = set(map(key, tokens))
    labels = {word for word in keys if word.isalpha()}
    ranked = [(sum(key(w.text) in keys for w in line), -index) for index, line in enumerate(free)]
    if not ranked or max(ranked)[0] == 0:
        return {}
    index = -max(ranked)[1]
    line = free[index]
    found = _matched(tokens, line)
    printed = {key(witness.text) for witness in line if witness.text.isalpha()}
    if labels and printed and not header and not labels & printed:
        return {}  # These figures stand on another row.
    free[index] = [witness for witness in line if witness not in found.values()]
    return found

"""A quick look that spares pages of prose the search for tables."""

from clairfin.documents.pdf.page import Page, Word
from clairfin.documents.pdf.tables.cell_phrases import CELL_GAP
from clairfin.documents.pdf.tables.ladders import MIN_RUNG_POINTS, MIN_RUNGS
from clairfin.documents.pdf.tables.rules import MAX_THICKNESS, MIN_LENGTH

_FIGURE_STARTS = frozenset("0123456789$€£(-−–—")


def may_hold_table(page: Page) -> bool:
    return _has_lone_figures(page.words) or _has_uprights(page) or _has_rungs(page)


def _has_lone_figures(words: list[Word]) -> bool:
    """Figures with no word just before them in drawing order. One alone is the page number."""
    count = 0
    for at, word in enumerate(words):
        if word.text[0] in _FIGURE_STARTS or word.text[-1].isdigit():
            before, after = words[at - 1], words[(at + 1) % len(words)]
            opens = not _adjoins(before, word)
            count += opens and (abs(before.bottom - word.bottom) < word.size / 2 or not _adjoins(word, after))
            count += (
                (word.text[0] in "$€£" and opens) or before.text.endswith(("..", "…")) or before.text == "."
            )
            if count > 1:
                return True
    return False


def _adjoins(before: Word, after: Word) -> bool:
    return (
        abs(before.bottom - after.bottom) < after.size / 2
        and -1 < (after.left - before.right) / after.size < CELL_GAP
    )


def _has_uprights(page: Page) -> bool:
    tall = (shape for shape in page.shapes if shape.rect[3] - shape.rect[1] > MIN_LENGTH)
    return any(shape.stroke is not None or shape.rect[2] - shape.rect[0] < MAX_THICKNESS for shape in tall)


def _has_rungs(page: Page) -> bool:
    level = (shape.rect for shape in page.shapes if shape.rect[3] - shape.rect[1] < MAX_THICKNESS)
    return sum(right - left for left, _, right, _ in level) > MIN_RUNGS * MIN_RUNG_POINTS

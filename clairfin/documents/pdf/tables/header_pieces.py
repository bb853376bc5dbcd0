"""Cuts apart the headers of neighbouring columns that all but touch."""

from itertools import pairwise

from clairfin.documents.pdf.tables.cell_phrases import Phrase, phrase_of
from clairfin.documents.pdf.tables.column_edges import Column, columns_touched
from clairfin.documents.pdf.tables.rules import Ruling

# In ems.
WIDER_THAN_A_SPACE = 0.42
IN_LINE = 0.7

LINKS = frozenset(("vs.", "vs", "to", "of", "and", "over", "in", "-", "–"))
"""Words that neither begin nor end a header."""


def header_pieces(phrase: Phrase, columns: list[Column], ruling: Ruling, headed: set[int]) -> list[Phrase]:
    """`headed` are the columns that have a header lower down."""
    words = phrase.words
    wrapped = words[-1].top > words[0].baseline
    if len(words) < 2 or wrapped or len(columns_touched(phrase.left, phrase.right, columns)) < 2:
        return [phrase]
    cuts = [at for at in range(1, len(words)) if _parts_at(phrase, at, columns, ruling, headed)]
    if not cuts:
        return [phrase]
    pieces = [phrase_of(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
    pieces[-1].marks = phrase.marks
    return pieces


def _parts_at(phrase: Phrase, at: int, columns: list[Column], ruling: Ruling, headed: set[int]) -> bool:
    before, after, em = phrase.words[at - 1], phrase.words[at], phrase.size
    left, right = (
        columns_touched(phrase.left, before.right, columns),
        columns_touched(after.left, phrase.right, columns),
    )
    if not left or not right or left[-1] >= right[0] or after.text in LINKS or before.text in LINKS:
        return False
    narrowest = min(second.left - first.right for first, second in pairwise(phrase.words))
    gap = after.left - before.right
    unusual = len(phrase.words) == 2 or gap > 1.4 * narrowest or narrowest > 0.55 * em
    if gap > WIDER_THAN_A_SPACE * em and unusual:
        return True
    rules = ruling.between(phrase.middle, phrase.bottom + 0.6 * em)
    if any(before.right - em < rule.end < after.left + 1 for rule in rules):
        return True
    ends_column = abs(before.right - columns[left[-1]].right) < IN_LINE * em
    return ends_column and (left[-1] not in headed or after.text == phrase.words[0].text)

"""Tells headings, list items and footnotes from prose, and keeps track of the headings in force."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.documents.model import PassageKind
from clairfin.documents.pdf.layout import BULLET, NUMBERING, Block
from clairfin.documents.tables.marks import SOURCE_LINE

LARGER, SMALLER = 1.12, 0.93
MAX_HEADING_LETTERS = 160
MAX_HEADING_LINES = 3
MAX_PLAIN_HEADING_WORDS = 9
MAX_DEPTH = 5
LOWER_PAGE = 0.5

_PART = re.compile(r"(?:PART|Part|CHAPTER|Chapter|ANNEX|Annex|APPENDIX|Appendix) (?:[IVX]+|\d+|[A-Z])\b(?!,)")
_ITEM = re.compile(r"(?:ITEM|Item) \d+(?:\.\d\d|[A-C])? ?[.:—–-]? +[A-Z\[]")
_NOTE = re.compile(r"(?:NOTE|Note) \d+ ?[.:—–-]? *[A-Z]")
_SECTION = re.compile(r"(\d{1,2}(?:\.\d{1,2}){1,3})\.? +[A-Z]")
_CAPTION = re.compile(
    r"(?:text )?(?:table|figure|fig\.|chart|graph|exhibit)[ -]*[A-Z]{0,4}[-.]?\d", re.IGNORECASE
)
_NUMBERED_NOTE = re.compile(r"(?:\d{1,3}\.?|\(\w\)) +[A-Z]")
_UNIT_LINE = re.compile(r"(?:\S+ )?in (?:thousands|millions|billions|percent)\b", re.IGNORECASE)
_SMALL_WORDS = frozenset("a an and as at by for from in of on or per the to with vs vs.".split())  # noqa: SIM905


class Outline:
    def __init__(self, blocks: Sequence[Block]) -> None:
        sizes, colours = Counter[float](), Counter[int]()
        for block in blocks:
            if block.size and not block.marked:
                sizes[round(block.size, 1)] += len(block.text)
                colours[block.colour] += len(block.text)
        self._size = max(sizes, key=sizes.__getitem__, default=10.0)
        self._colour = max(colours, key=colours.__getitem__, default=0)
        self._open: list[tuple[tuple[float, ...], str]] = []

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(text for _, text in self._open[-MAX_DEPTH:])

    def kind_of(self, block: Block) -> PassageKind:
        if block.kind:
            return block.kind
        small, first = block.size < SMALLER * self._size, block.text.partition(" ")[0]
        if SOURCE_LINE.match(block.text) or (block.marked and not block.bold):
            return "footnote"
        if BULLET.match(first):
            return "item"
        if self._is_heading(block):
            return "heading"
        if small and (first[0] == "(" or block.box.top > LOWER_PAGE) and _NUMBERED_NOTE.match(block.text):
            return "footnote"
        return "item" if NUMBERING.match(first) else "prose"

    def _is_heading(self, block: Block) -> bool:
        text = block.text
        if len(text) > MAX_HEADING_LETTERS or block.lines > MAX_HEADING_LINES or text[0] in "($":
            return False
        if sum(map(str.isalpha, text)) < max(3, len(text) / 3) or text[0].islower() or text[-1] in ",;":
            return False
        if _UNIT_LINE.match(text):
            return False
        words = text.split()
        if text[-1] == ":" and len(words) > MAX_PLAIN_HEADING_WORDS and not text.isupper():
            return False  # A bold sentence that leads to a list.
        titled = all(not word[0].islower() or word in _SMALL_WORDS for word in words)
        if text[-1] == "." and not (titled and block.bold) and not (_ITEM.match(text) and block.lines == 1):
            return False
        if block.size > LARGER * self._size or (block.bold and block.size > 0.8 * self._size):
            return True
        plain = block.lines == 1 and len(words) <= MAX_PLAIN_HEADING_WORDS and not text[-1].isdigit()
        return plain and block.size >= SMALLER * self._size and (titled or block.colour != self._colour)

    def close_for(self, block: Block) -> None:
        """Ends the sections that this heading follows. A caption names one exhibit, and ends none."""
        if not _CAPTION.match(block.text):
            rank = self._rank(block)
            while self._open and (self._open[-1][0] <= rank or self._outranked(self._open[-1][0], rank)):
                self._open.pop()

    def close_all(self) -> None:
        self._open.clear()

    def open(self, block: Block) -> None:
        if not _CAPTION.match(block.text):
            self._open.append((self._rank(block), block.text))

    @staticmethod
    def _outranked(above: tuple[float, ...], rank: tuple[float, ...]) -> bool:
        """A numbered section also ends at an unnumbered heading that is clearly larger."""
        return rank[1] > LARGER * above[1] > 0

    def _rank(self, block: Block) -> tuple[float, ...]:
        text = block.text
        named = 3 if _PART.match(text) else 2 if _ITEM.match(text) else 1 if _NOTE.match(text) else 0
        if named:
            return (named, round(block.size))
        section = _SECTION.match(text)
        depth = section[1].count(".") if section else 0
        return (0, round(block.size), block.bold, text.isupper(), -depth)

"""Tells headings, list items and footnotes from prose, and keeps track of the headings in force."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clairfin.documents.model import PassageKind
from clairfin.documents.pdf.numbered_headings import Member, bare_title, number_of, numbered_headings
from clairfin.documents.pdf.paragraphs import BULLET, NUMBERING
from clairfin.documents.pdf.text_blocks import Block
from clairfin.documents.tables.note_marks import SOURCE_LINE
from clairfin.documents.titles import CONTINUED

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
    r"(?:text )?(?:table|figure|fig\.|chart|graph|exhibit)[ -]*(?:[A-Z]{0,4}[-.]?\d|[IVX]+\b)", re.IGNORECASE
)
_NUMBERED_NOTE = re.compile(r"(?:\d{1,3}\.?|\(\w\)) +[A-Z]")
_UNIT_LINE = re.compile(r"(?:\S+ )?in (?:thousands|millions|billions|percent)\b", re.IGNORECASE)
_SMALL_WORDS = frozenset("a an and as at by for from in of on or per the to with vs vs.".split())  # noqa: SIM905
_CONTENTS = re.compile(r"(?:table of )?contents?|index", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(?:(?:consolidated|condensed|company|group) )+"
    r"(?:statements? of|balance sheet|(?:income|cash flow) statement)"
    r"|statements? of (?:profit|financial position|cash flows|changes in|comprehensive)",
    re.IGNORECASE,
)
_ACCOUNTS = re.compile(rf"^(?:{_STATEMENT.pattern})|^notes to .*(?:statements|accounts)", re.IGNORECASE)
_AUDIT = re.compile(r"^(?:independent )?auditor\W?s\W? report|^report of independent", re.IGNORECASE)
_BEFORE_ACCOUNTS = re.compile(
    rf"{_AUDIT.pattern}|^(?:{_STATEMENT.pattern})|^(?:directors\W?|remuneration) report"
    r"|^corporate (?:information|directory)|^signatures|^item 1[569]\W+(?:exhibits\W*$|form 10-k summary)",
    re.IGNORECASE,
)


class _Section(NamedTuple):
    title: str
    bare: str
    rank: tuple[float, ...]
    """Whether it is a part, an item or a note, then its size, then its other marks of rank."""
    member: Member | None


def _ends(old: _Section, new: _Section) -> bool:
    """Any section ends at a heading that is clearly larger. One of a series otherwise waits for the next."""
    if new.rank[1] > LARGER * old.rank[1] > 0:
        return True
    if _ACCOUNTS.search(new.title) and old.rank < new.rank:
        return True  # A parent company's statements may stand between two notes.
    waits = old.member and old.member.followed and new.rank[0] <= old.rank[0]
    return not waits and old.rank <= new.rank


class Outline:
    def __init__(self, blocks: Sequence[Block]) -> None:
        sizes, colours = Counter[float](), Counter[int]()
        for block in blocks:
            if block.size and not block.marked:
                sizes[round(block.size, 1)] += len(block.text)
                colours[block.colour] += len(block.text)
        self._size = max(sizes, key=sizes.__getitem__, default=10.0)
        self._colour = max(colours, key=colours.__getitem__, default=0)
        self._numbered = numbered_headings(blocks, self._is_heading)
        self._open: list[_Section] = []

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(section.title for section in self._open[-MAX_DEPTH:])

    def kind_of(self, block: Block) -> PassageKind:
        if block.kind:
            return block.kind
        if id(block) in self._numbered:
            return "heading"
        small, first = block.size < SMALLER * self._size, block.opening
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

    def enter(self, block: Block) -> tuple[str, ...]:
        """Ends the sections that this heading follows and opens its own. Gives the headings over it."""
        if _CAPTION.match(block.text):
            return self.headings  # It names one exhibit, and ends no section.
        section = _Section(
            block.text, bare_title(block.text), self._rank(block), self._numbered.get(id(block))
        )
        same = next((at for at, other in enumerate(self._open) if other.bare == section.bare), None)
        if same is not None and (block.edge == "top" or CONTINUED.search(block.text)):
            return tuple(other.title for other in self._open[:same][-MAX_DEPTH:])
        self._close_by_name(section)
        while self._open and _ends(self._open[-1], section):
            self._open.pop()
        above = self.headings
        if not _CONTENTS.fullmatch(block.text):
            self._open.append(section)
        return above

    def _close_by_name(self, new: _Section) -> None:
        """In any type, a note ends the note before it, and the accounts end the reports before them."""
        opens_part = bool(_ACCOUNTS.search(new.title) or _AUDIT.search(new.title))
        if opens_part and any(old.member and old.member.followed for old in self._open):
            opens_part = False
        for at, old in enumerate(self._open):
            sibling = new.member and old.member and new.member.series == old.member.series
            after_statement = new.member and _STATEMENT.match(old.title)
            if sibling or after_statement or (opens_part and _BEFORE_ACCOUNTS.search(old.title)):
                del self._open[at:]
                return

    def pass_row(self, label: str) -> None:
        """A note's title may be set under the header of its table. It still ends the note before it."""
        number = number_of(label)
        for at, old in enumerate(self._open):
            if old.member and number == old.member.number + 1:
                del self._open[at:]
                return

    def close_all(self) -> None:
        self._open.clear()

    def _rank(self, block: Block) -> tuple[float, ...]:
        text = block.text
        named = 3 if _PART.match(text) else 2 if _ITEM.match(text) else 1 if _NOTE.match(text) else 0
        if named:
            return (named, round(block.size))
        section = _SECTION.match(text)
        depth = section[1].count(".") if section else 0
        return (0, round(block.size), block.bold, text.isupper(), -depth)

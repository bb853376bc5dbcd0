"""A report's sentences, in a form that leaves out their dates, figures and typography."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from clairfin.documents.model import Document, Passage, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.ids import cell_id, span_id
from clairfin.finance.periods import MONTH_NAMES

MASK = "#"
LONGEST = 2000
"""Characters. A longer run with no full stop is cut, since a comparison of words is quadratic."""
FEWEST_CELL_WORDS = 8
RUNNING_REPEATS, LONGEST_RUNNING = 3, 14

_MONTH = "|".join(f"{name}|{name.upper()}|{name[:3]}\\b\\.?" for name in map(str.title, MONTH_NAMES))
_VALUE = (
    rf"(?:(?:US|[AC])?[$€£¥₹]\s?)?\(?(?:\b(?:FY|CY|[QH]))?\d+(?:[.,]\d+)*(?:st|nd|rd|th|bn|[mk])?\b\)?"
    r"(?:\s?%|\s(?:(?:[mb]|tr)illion|thousand|crore|lakh|per ?cent|(?:basis|percentage) points?)\b)?"
    rf"|\b(?-i:{_MONTH}|Sept\.?)(?!\w)|\b(?:first|second|third|fourth)[ -](?:fiscal )?(?:quarter|half)\b"
    r"|\b(?:first )?(?:three|six|nine|twelve)[ -]months?(?: periods?)?(?= end| of| and)"
    r"|\((?:[a-z]|[ivx]{2,4})\)"
    r"|\b(?:fiscal(?: years?)?|(?:years?|quarters?) end(?:ed|ing))(?= \d| (?-i:[A-Z]))"
)
# A list of figures or dates is one token, however many years it runs to.
_TOKEN = re.compile(
    rf"(?i)(?P<values>(?:{_VALUE})(?:(?:[\s,/–-]|\b(?:and|of|ended)\b){{0,8}}(?:{_VALUE}))*)|[^\W\d_]+|&"
)
_CONTENTS = re.compile(r"(?i)^(?:table of )?contents$|^index\b|^page$")
_LEADER = re.compile(r"(?:\. ?){4,}\s*\d+")
_PAGE_LAST = re.compile(r"[^.]\s(?:[A-Z]-)?\d{1,3}$")
_ENTRY = re.compile(r"[a-z)] \d{1,3} (?:\d{1,2}\.|Note|Item) ")
_UNSAID = frozenset({"respectively", "continued"})


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokens_of(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    found = _TOKEN.finditer(text, start, len(text) if end is None else end)
    tokens = (Token(MASK if each["values"] else _folded(each[0]), *each.span()) for each in found)
    return [token for token in tokens if token.word not in _UNSAID]


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    return "".join(token.word for token in tokens_of(text) if token.word != MASK)


def _folded(word: str) -> str:
    return "and" if word == "&" else unicodedata.normalize("NFKC", word).casefold()


@dataclass(frozen=True, eq=False)
class Stretch:
    """A sentence, a heading, or a table's cell that holds words."""

    passage: Passage
    start: int
    end: int
    tokens: list[Token]

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @cached_property
    def key(self) -> str:
        """Its letters alone, so that hyphens, spaces and marks of footnotes make no difference."""
        return "".join(self.words).replace(MASK, "")

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(re.findall(r"\d+(?:[.,]\d+)*", self.text))

    def id_through(self, last: "Stretch") -> str:
        """The evidence id of this and the sentences after it, as far as `last`."""
        passage = self.passage
        return passage.id if passage.kind == "cell" else span_id("", passage.id, self.start, last.end)


def stretches_of(document: Document) -> list[Stretch]:
    """In reading order, and then the cells. Running heads and tables of contents are left out."""
    cells = (cell for table in document.tables if not is_contents(table) for cell in _worded_cells(table))
    passages = (each for each in (*document.passages, *cells) if not _lists_a_page(each))
    found = [each for passage in passages for each in _sentences(passage) if each.key]
    repeats = Counter(each.key for each in found if _may_be_running(each))
    return [each for each in found if repeats[each.key] < RUNNING_REPEATS or not _may_be_running(each)]


def _sentences(passage: Passage) -> Iterator[Stretch]:
    for start, end in sentence_spans(passage.text):
        while start < end:
            space = passage.text.rfind(" ", start + 1, start + LONGEST)
            cut = end if end - start <= LONGEST else space if space > 0 else start + LONGEST
            yield Stretch(passage, start, cut, tokens_of(passage.text, start, cut))
            start = cut


def _worded_cells(table: Table) -> Iterator[Passage]:
    for cell in table.cells if table.agreed else ():
        if cell.value is None and not cell.disputed and len(cell.text.split()) >= FEWEST_CELL_WORDS:
            yield Passage(cell_id("", table.id, cell), cell.text, cell.place, "cell", table.headings)


def _may_be_running(stretch: Stretch) -> bool:
    whole = stretch.text == stretch.passage.text
    return whole and len(stretch.words) <= LONGEST_RUNNING and not stretch.text.endswith(".")


def _lists_a_page(passage: Passage) -> bool:
    listed = any(map(_CONTENTS.search, passage.headings[-2:])) and _PAGE_LAST.search(passage.text)
    return bool(listed or _LEADER.search(passage.text)) or len(_ENTRY.findall(passage.text)) > 2


def is_contents(table: Table) -> bool:
    """Its figures are one column of page numbers."""
    cells = [cell for cell in table.cells if cell.value is not None]
    if not cells or any(cell.period or cell.unit.currency or not cell.text.isdigit() for cell in cells):
        return False
    pages = [int(cell.value or 0) for cell in cells]
    named = any(map(_CONTENTS.search, [table.caption, *table.headings[-1:]]))
    rising = len({cell.column_index for cell in cells}) == 1 and len(pages) > 4 and pages == sorted(pages)
    return named or rising or all("page" in " ".join(cell.column).lower() for cell in cells)

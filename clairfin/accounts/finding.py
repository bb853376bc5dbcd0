"""Finds the three primary statements among a document's tables: the group's, or else the parent's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from clairfin.accounts.mapping import Mapped, labels_of
from clairfin.accounts.model import TITLES, Kind
from clairfin.accounts.sheets import Sheet, sheet_of
from clairfin.documents.model import Document, Table
from clairfin.facts.model import Facts
from clairfin.ranking.rows import RowModel

FEWEST_ROWS, FEWEST_UNTITLED, MOST_ROWS = 4, 12, 150
MOST_TABLES = 5
"""A statement that runs over pages, or that sets assets apart from liabilities, is several tables."""
TABLES_APART = 12
SURE = 0.6
LANDMARKS: dict[Kind, tuple[str, ...]] = {
    "income": (
        "revenue net_interest_income investment_income",
        "operating_income pretax_income",
        "income_tax",
        "group_net_income net_income",
        "eps_basic eps_diluted",
        "basic_shares diluted_shares",
        "noncontrolling_income",
    ),
    "balance": (
        "cash investments loans",
        "total_assets current_assets net_assets",
        "total_liabilities current_liabilities payables deposits short_term_debt long_term_debt",
        "group_equity total_equity",
        "liabilities_and_equity",
    ),
    "cash_flow": (
        "operating_cash_flow",
        "investing_cash_flow",
        "financing_cash_flow",
        "opening_cash change_in_cash",
        "closing_cash",
        "cash_flow_net_income cash_flow_pretax_income depreciation_amortization",
    ),
}
"""What a statement has, each in one of several forms."""
NEEDED: dict[Kind, tuple[int, ...]] = {"income": (3,), "balance": (1, 3), "cash_flow": (0, 4)}
"""Which of them it must have. One is enough for a table that was read as that statement."""
FEWEST_LANDMARKS = {True: 2, False: 4}
"""With a title, and without."""
_HEADED: dict[Kind, re.Pattern[str]] = {
    "income": re.compile(
        r"(?i)income statement|statements? of .{0,20}(?:income|operations|earnings|profit|loss)"
    ),
    "balance": re.compile(r"(?i)balance sheet|financial (?:position|condition)|assets and liabilities"),
    "cash_flow": re.compile(r"(?i)cash ?flows? statement|statements? of .{0,15}cash ?flow"),
}
_PARENTS = re.compile(
    r"(?i)\bparent\b|stand-?alone|\b(?:company|separate) (?:only|balance|statement|cash|income|financial)"
    r"|\b(?:un|non-?)consolidated (?:balance|statement|cash|income|financial)"
)
_PART_OF_ACCOUNTS = re.compile(r"(?i)(?:\S+ ){1,4}(?:financial statements|accounts)")
_A_FUNDS = re.compile(r"(?i)statements? of assets and liabilities")
"""It ends at the net assets, and has no equity."""
_GROUPS = re.compile(r"(?i)\bconsolidated\b|\bgroup (?:balance|statement|cash|income|profit)")


@dataclass(frozen=True)
class _Candidate:
    kind: Kind
    sheet: Sheet
    titled: bool

    @property
    def place(self) -> int:
        return int(self.sheet.tables[0].id[1:])


def heading_of(sheet: Sheet) -> str:
    """With the part of the report that it is in, where its own title does not say whose it is."""
    first = sheet.tables[0]
    own = " ; ".join([first.caption, first.stub, *first.headings[-1:]])
    parts = [each for each in first.headings[:-1] if _PART_OF_ACCOUNTS.fullmatch(each)]
    return own if _GROUPS.search(own) else " ; ".join([own, *parts[-1:]])


def is_the_parents(sheet: Sheet) -> bool:
    heading = heading_of(sheet)
    return bool(_PARENTS.search(heading)) and not re.search(r"(?i)(?:consolidated|group) (?:and|&) ", heading)


def statements_in(document: Document, facts: Facts, model: RowModel) -> dict[Kind, Mapped]:
    finder = _Finder(document, facts, model)
    candidates = [each for kind in TITLES for each in finder.candidates(kind)]

    def merit(candidate: _Candidate) -> tuple[object, ...]:
        """Summaries and notes repeat a statement's lines, but not in full and beside the other two."""
        sheet = candidate.sheet
        near = [each for each in candidates if abs(each.place - candidate.place) <= TABLES_APART]
        return (
            not is_the_parents(sheet),
            len({each.kind for each in near if each.titled}),
            candidate.titled,
            max(filter(None, (span.end for span in sheet.spans))),
            bool(_GROUPS.search(heading_of(sheet))),
            sheet.tables[0].statement == candidate.kind,
            len(finder.landmarks(candidate.kind, sheet)),
            len(sheet.rows),
        )

    best = {kind: max((c for c in candidates if c.kind == kind), key=merit, default=None) for kind in TITLES}
    return {kind: Mapped(kind, each.sheet, model) for kind, each in best.items() if each}


class _Finder:
    def __init__(self, document: Document, facts: Facts, model: RowModel) -> None:
        self._tables, self._model = document.tables, model
        self._sheet = cache(lambda at: sheet_of(document.tables[at], facts, document.profile.calendar))

    def candidates(self, kind: Kind) -> Iterator[_Candidate]:
        taken = set[str]()
        for at, table in enumerate(self._tables):
            titled = _is_titled(table, kind)
            rows = len({cell.row_index for cell in table.cells})
            is_another = table.statement or any(_is_titled(table, each) for each in TITLES)
            may_be = rows >= FEWEST_ROWS if titled else rows >= FEWEST_UNTITLED and not is_another
            if table.id in taken or not may_be or rows > MOST_ROWS or not (first := self._sheet(at)):
                continue
            if not self.landmarks(kind, first):
                continue
            sheet = self._in_full(kind, first, at)
            found = self.landmarks(kind, sheet)
            enough = any if table.statement == kind or _A_FUNDS.search(heading_of(first)) else all
            if enough(each in found for each in NEEDED[kind]) and len(found) >= FEWEST_LANDMARKS[titled]:
                taken.update(each.id for each in sheet.tables)
                yield _Candidate(kind, sheet, titled)

    def landmarks(self, kind: Kind, sheet: Sheet) -> set[int]:
        return set(self._landmark_rows(kind, sheet))

    def _landmark_rows(self, kind: Kind, sheet: Sheet) -> dict[int, int]:
        """The first row of each."""
        chances = self._model.probabilities(kind, labels_of(sheet))
        found = {}
        for at, names in enumerate(LANDMARKS[kind]):
            columns = [
                place
                for place, item in enumerate(self._model.items)
                if set(item.split()) & set(names.split())
            ]
            if len(rows := (chances[:, columns].sum(axis=1) > SURE).nonzero()[0]):
                found[at] = int(rows[0])
        return found

    def _in_full(self, kind: Kind, sheet: Sheet, first: int) -> Sheet:
        """With the tables after it, as far as the last that brings something which it lacked."""
        whole: Sheet | None = sheet
        for at in range(first + 1, min(first + MOST_TABLES, len(self._tables))):
            assert whole
            if not _may_continue(whole.tables, self._tables[at], kind):
                break
            if not (more := self._sheet(at)) or not (whole := whole.continued_by(more)):
                break
            new = self._landmark_rows(kind, whole)
            if any(new[each] >= len(sheet.rows) for each in new.keys() - self.landmarks(kind, sheet)):
                sheet = whole
        return sheet


def _is_titled(table: Table, kind: Kind) -> bool:
    if table.statement:
        return table.statement == kind or (table.statement, kind) == ("comprehensive_income", "income")
    lines = (table.caption, table.stub, *table.headings[-1:])
    return any(_HEADED[kind].search(line) and len(line.split()) <= 16 and line[-1] != ":" for line in lines)


def _may_continue(earlier: Sequence[Table], table: Table, kind: Kind) -> bool:
    """Not another statement, and not the same one starting over for another entity."""
    pages = (table.place.page or 0) - (earlier[-1].place.page or 0)
    started = {cell.row for each in earlier for cell in each.cells[:8]}
    if pages > 2 or (table.cells and table.cells[0].row in started):
        return False
    return table.statement in (None, earlier[0].statement or kind)

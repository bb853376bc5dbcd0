"""Recognises a standard line item under any of its usual labels, and weighs where it stands."""

from collections.abc import Iterator, Set

from clairfin.finance.vocabulary import LineItem
from clairfin.reasoners.local.lexicon import Lexicon, Stems, stems
from clairfin.reasoners.local.sheets import Label, Line, Sheet

RIGHT_STATEMENT = 0.12
# What is taken off a score of 1.
LATER_NAME, NOT_AS_ASKED = 0.004, 0.015
LONGER_LABEL = 0.1
"""For a statement's label that opens with one of the item's names, and goes on."""
OTHER_STATEMENT = 0.2
NOT_THE_ITEM = 0.25
"""For any other label, where the report has the statement that the item belongs in."""
OTHER_ITEM = 0.3
OTHER_SCOPE = 0.45
"""For a table about a part of the issuer, such as a joint venture."""

_INCOME, _LOSS, _ATTRIBUTABLE, _COMPANY = stems("income loss attributable company")
_TOTAL_ASSETS = stems("total assets")


class ItemMatcher:
    def __init__(self, item: LineItem, asked: Stems, lexicon: Lexicon, statements: Set[str | None]) -> None:
        """`statements` are the kinds of main statement that the report has."""
        self._item, self._asked, self._lexicon = item, asked, lexicon
        self._ranks = lexicon.ranks(item)
        self._has_statement = item.statement in statements

    def is_home(self, sheet: Sheet) -> bool:
        return sheet.primary and sheet.statement == self._item.statement

    def may_be_in(self, sheet: Sheet) -> bool:
        return any(sheet.label_stems.issuperset(name) for name in self._ranks)

    def distance(self, line: Line, name: Label) -> float | None:
        """How far a line's label is from the name that is meant. None if it is not one of the item's."""
        spellings = list(self._spellings(line, name))
        if name.main in self._ranks and name.main == self._without_idle_ends(name.main):
            return 0.0
        ranks = [self._ranks[each] for each in spellings if each in self._ranks]
        if ranks:
            return NOT_AS_ASKED + LATER_NAME * min(ranks)
        opens = any(len(known) > 1 and name.main[: len(known)] == known for known in self._ranks)
        extra = self._lexicon.qualifiers.intersection(name.main) - {"other", "amort", "cost"}
        return LONGER_LABEL if opens and self.is_home(line.sheet) and not extra - set(self._asked) else None

    def _without_idle_ends(self, label: Stems) -> Stems:
        """The metric as asked, less any light words around it that the label lacks."""
        return tuple(
            stem
            for stem in self._asked
            if stem in label or stem == "total" or stem not in self._lexicon.fillers
        )

    def _spellings(self, line: Line, name: Label) -> Iterator[Stems]:
        section = line.sections[-1].main if line.sections else ()
        issuer = line.sheet.setting.issuer
        for label in (name.main, name.head, (*line.row.main, *section), (*section, *line.row.main)):
            if _ATTRIBUTABLE in label[:-1] and label[(cut := label.index(_ATTRIBUTABLE) + 1)] in issuer:
                label = (*label[:cut], _COMPANY)
            yield label
            yield tuple(stem for stem in label if stem not in issuer)
            yield tuple(_INCOME if stem == _LOSS else stem for stem in label)
        # A balance sheet may rule off its assets without naming their total.
        if not name and line.total and self.is_home(line.sheet):
            bare = (other for other in line.sheet.lines if other.total and other.row == line.row)
            if next(bare) is line and line.sheet.statement == "balance":
                yield _TOTAL_ASSETS

    def standing(self, line: Line, name: Label, distance: float | None) -> float:
        sheet = line.sheet
        if distance is None:
            is_another = self._lexicon.item(name.text) not in (None, self._item)
            return -OTHER_ITEM * is_another - NOT_THE_ITEM * self._has_statement
        if sheet.primary:
            return (RIGHT_STATEMENT if self.is_home(sheet) else -OTHER_STATEMENT) - distance
        around = " | ".join([sheet.title, *(label.text for label in (*line.sections, line.family))])
        return -OTHER_SCOPE * (self._has_statement and self._lexicon.is_of_a_part(around)) - distance

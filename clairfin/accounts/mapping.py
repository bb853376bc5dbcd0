"""Chooses each standard item's rows. The ranker proposes them, and identities that hold decide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from clairfin.accounts.items import ITEMS
from clairfin.accounts.model import Kind
from clairfin.accounts.sheets import Sheet
from clairfin.accounts.sums import SIGNS, Sums
from clairfin.finance.spans import Span
from clairfin.ranking.rows import Label, RowModel

POSSIBLE, DOUBTFUL, LIKELY = 0.02, 0.25, 0.5
RIVALS = 3
PROOF = 30
"""An identity that holds multiplies the odds of each of its rows by this."""
IDENTITIES = (
    "gross_profit revenue cost_of_revenue",
    "net_interest_income interest_income interest_expense",
    "group_net_income pretax_income income_tax",
    "group_net_income net_income noncontrolling_income",
    "total_assets current_assets noncurrent_assets",
    "total_assets liabilities_and_equity",
    "total_assets total_liabilities group_equity",
    "total_liabilities current_liabilities noncurrent_liabilities",
    "net_assets total_assets total_liabilities",
    "net_assets group_equity",
    "group_equity total_equity noncontrolling_interests",
    "change_in_cash operating_cash_flow investing_cash_flow financing_cash_flow",
    "change_in_cash operating_cash_flow investing_cash_flow financing_cash_flow exchange_effect",
    "closing_cash opening_cash change_in_cash",
    "closing_cash opening_cash change_in_cash exchange_effect",
)
"""The first item of each is the sum of the others, with whatever signs the report prints them."""
DEBTS = ("short_term_debt", "long_term_debt")
_OVERNIGHT = re.compile(r"(?i)agreements? to repurchase|repurchase agreements?|federal funds purchased")
"""A bank's balance sheet has no current section to show that these are short-term."""
_PROFITS = ("group_net_income", "net_income")
_MISSED_IF_ABSENT = (*DEBTS, "noncontrolling_income", "temporary_equity")


def proven(chance: float) -> float:
    return PROOF * chance / (PROOF * chance + 1 - chance)


def labels_of(sheet: Sheet, sums: Sums | None = None) -> list[Label]:
    return [
        Label(" > ".join(row.path[:-1]), row.label, row.total or bool(sums and at in sums.parts))
        for at, row in enumerate(sheet.rows)
    ]


@dataclass(frozen=True, eq=False)
class Mapped:
    """A sheet, read as one kind of statement."""

    kind: Kind
    sheet: Sheet
    model: RowModel

    @cached_property
    def sums(self) -> Sums:
        return Sums(self.sheet.rows)

    @cached_property
    def spans(self) -> list[Span]:
        """A balance has only an end, whatever its column is headed."""
        return [Span(None, each.end) if self.kind == "balance" else each for each in self.sheet.spans]

    @cached_property
    def chances(self) -> dict[str, np.ndarray]:
        """For each item, the probability of each row."""
        found = self.model.probabilities(self.kind, labels_of(self.sheet, self.sums)).astype(float)
        chances = {name: np.zeros(len(found)) for name, item in ITEMS.items() if item.kind == self.kind}
        for names, column in zip(self.model.items, found.T, strict=True):
            for name in chances.keys() & set(names.split()):
                chances[name] += column
        holding = {pair for each in IDENTITIES for pair in self._proven(each.split(), chances)}
        for name, row in holding:
            chances[name][row] = proven(chances[name][row])
        return chances

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        """The rows of each item that is printed."""
        chosen = {name: self._rows_of(name) for name in self.chances}
        for name, rows in chosen.items():
            # A row that two items claim goes to the likelier, unless it is both, as "Basic and diluted" is.
            rivals = [other for other in chosen if ITEMS[name].unit == "amount" and other != name]
            taken = {
                row
                for other in rivals
                for row in set(rows) & set(chosen[other])
                if self.chances[other][row] > self.chances[name][row]
            }
            chosen[name] = [row for row in rows if row not in taken]
        # What repeats the profit is no figure per share.
        profits = [self.sheet.rows[row].values for name in _PROFITS for row in chosen.get(name, ())]
        for name in (each for each in chosen if ITEMS[each].unit != "amount"):
            chosen[name] = [row for row in chosen[name] if self.sheet.rows[row].values not in profits]
        return {name: rows for name, rows in chosen.items() if rows}

    @cached_property
    def doubted(self) -> set[str]:
        """Items of several rows, for which one more row may or may not count."""
        mapped = {row for rows in self.rows.values() for row in rows}

        def is_loose(row: int, name: str) -> bool:
            related = {row, *dict(self.sums.above(row))}
            is_above = any(row in dict(self.sums.above(each)) for each in self.rows.get(name, ()))
            is_counted = row in mapped or is_above or not related.isdisjoint(self.rows.get(name, ()))
            return not is_counted and any(self.sheet.rows[row].values)

        return {
            name
            for name in self.chances
            if ITEMS[name].several and (name in self.rows or name in _MISSED_IF_ABSENT)
            if any(is_loose(int(row), name) for row in np.flatnonzero(self._of_a_kind(name) > DOUBTFUL))
        }

    def row(self, name: str) -> int | None:
        rows = self.rows.get(name, [])
        return rows[0] if len(rows) == 1 else None

    def confidence(self, name: str) -> float:
        chances = self._of_a_kind(name)
        return float(min(chances[row] for row in self.rows[name]))

    def _proven(self, names: list[str], chances: dict[str, np.ndarray]) -> Iterator[tuple[str, int]]:
        if names[0] not in chances:
            return
        rivals = [
            [int(row) for row in np.argsort(-chances[name])[:RIVALS] if chances[name][row] > POSSIBLE]
            for name in names
        ]
        for total, *rows in product(*rivals):
            ways = (tuple(zip(rows, signs, strict=True)) for signs in product(SIGNS, repeat=len(rows)))
            are_distinct = len({total, *rows}) == len(names)
            if are_distinct and any(self.sums.proves(total, way, 2 ** len(rows)) for way in ways):
                yield from zip(names, (total, *rows), strict=True)

    def _of_a_kind(self, name: str) -> np.ndarray:
        """Whether a row is debt matters more than whether it falls due within a year."""
        if name not in DEBTS:
            return self.chances[name]
        short, long = (self.chances[each] for each in DEBTS)
        overnight = np.array([bool(_OVERNIGHT.search(row.label)) for row in self.sheet.rows])
        return np.where(((short > long) | overnight) == (name == DEBTS[0]), short + long, 0)

    def _rows_of(self, name: str) -> list[int]:
        chances = self._of_a_kind(name)
        likely = [row for row, chance in enumerate(chances) if chance > LIKELY]
        if not ITEMS[name].several or not likely:
            return [max(likely, key=lambda row: chances[row])] if likely else []
        rows = [row for row in likely if not any(total in likely for total, _ in self.sums.above(row))]
        totals = (total for total, terms in self.sums.parts.items() if set(dict(terms)) == set(rows))
        if rows[1:] and (total := next(totals, None)) is not None:
            return [total]
        figures = {tuple(self.sheet.rows[row].values): row for row in reversed(rows)}
        return sorted({each for row in figures.values() for each in self._under_its_heading(row, name)})

    def _under_its_heading(self, row: int, name: str) -> list[int]:
        """Where a balance's name heads rows that have no total, it is all of them."""
        section = self.sheet.rows[row].path[:-1]
        rows = [at for at, each in enumerate(self.sheet.rows) if each.path[:-1] == section]
        if self.kind != "balance" or not section or not self.sums.parts.keys().isdisjoint(rows):
            return [row]
        labels = labels_of(self.sheet, self.sums)
        labels[rows[0] : rows[-1] + 1] = [Label(" > ".join(section[:-1]), section[-1], False)]
        heading = self.model.probabilities(self.kind, labels)[rows[0], self.model.items.index(name)]
        return rows if heading > LIKELY else [row]

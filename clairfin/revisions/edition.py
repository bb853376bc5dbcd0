"""One of the two reports that are compared."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from clairfin.accounts.model import TITLES
from clairfin.documents.model import Document, Passage, Table
from clairfin.facts.model import Facts
from clairfin.finance.periods import Period, end_date, length_of
from clairfin.finance.quantities import Quantity, in_units
from clairfin.library import Entry
from clairfin.library.copying import copy_evidence
from clairfin.state.evidence import Citation

WIDEST_SECTION = 0.6
"""A heading over more than this share of the passages is the report's title."""
_TITLES: dict[Any, str] = {
    "equity": "Statement of changes in equity",
    "comprehensive_income": "Statement of comprehensive income",
} | TITLES
_PART = re.compile(r"(?i)part [ivx]+\b")
_EXHIBIT = re.compile(r"(?i)exhibit \d[\d.()a-z]*")

When = tuple[int, int, int, int]
"""A period's last year, month and day, and its length in months. A part that is not known is 0."""


@dataclass(frozen=True)
class Edition:
    entry: Entry
    document: Document
    facts: Facts

    def cite(self, id: str) -> Citation | None:
        """`id` lacks the document's id at its start, as a Fact's does."""
        evidence = copy_evidence(self.entry.id + id, self.entry.name, self.document, self.facts)
        return evidence.citation() if evidence else None

    def section(self, headings: Sequence[str]) -> str:
        widest = WIDEST_SECTION * len(self.document.passages)
        narrow = (each for each in headings if self._under[each] <= widest and not _PART.match(each))
        return next(narrow, "".join(headings[-1:]))

    def attachment(self, passage: Passage) -> str:
        """The exhibit, such as a contract, that it is a part of. Empty in the report itself."""
        # A cell stands where its table does.
        return self._attachments.get(passage.id.split("/")[1 if passage.kind == "cell" else 0], "")

    @cached_property
    def _attachments(self) -> dict[str, str]:
        """By the id of each passage and table. They follow the statements, which may be an exhibit too."""
        passages, tables = self.document.passages, self.document.tables
        first = max((each.passages_before for each in tables if each.statement), default=len(passages))
        found, name = {}, ""
        for passage in passages[first:]:
            found[passage.id] = name = passage.text if _EXHIBIT.fullmatch(passage.text) else name
        later = (each for each in tables if each.passages_before > first)
        return found | {each.id: found[passages[each.passages_before - 1].id] for each in later}

    def heading_of(self, table: Table) -> dict[str, Any]:
        """The fields of a Change that say where it is."""
        if table.statement:
            return {
                "section": "Primary statements",
                "title": _TITLES[table.statement],
                "statement": table.statement,
            }
        return {
            "section": self._attachments.get(table.id) or self.section(table.headings),
            "title": table.caption or "".join(table.headings[-1:]),
        }

    def when(self, period: Period | None) -> When | None:
        """The same for "FY24" and "year ended June 30, 2024", where the calendar says that they are."""
        if period is None or period.year is None:
            return None
        months = length_of(period)
        if (end := end_date(period, self.document.profile.calendar)) is None:
            return period.year, period.quarter or period.half or 0, 0, months
        closed = date.fromordinal(end.toordinal() - 7)  # A year of weeks may spill into the next month.
        return (closed.year, closed.month, 0, months) if months else (end.year, end.month, end.day, 0)

    @cached_property
    def end(self) -> date | None:
        """The last day that it reports on."""
        return end_date(self.facts.period, self.document.profile.calendar) if self.facts.period else None

    @cached_property
    def has_statements(self) -> bool:
        return any(table.statement for table in self.document.tables)

    def is_due(self, when: When) -> bool:
        """What falls due in a later year is a balance at each report's own date, so it is never restated."""
        return bool(self.end and when[:2] > (self.end.year, self.end.month) and self.has_statements)

    def share(self, amount: Quantity) -> float | None:
        """An amount of money against revenue, or in a report with none, against its largest amounts."""
        if not (amount.unit.currency and self._yardstick) or amount.unit.measure:
            return None
        return min(1.0, float(abs(in_units(amount)) / self._yardstick))

    @cached_property
    def _yardstick(self) -> Decimal:
        amounts = sorted(
            (self.facts.exhibits[line.item].statement == "income", abs(in_units(fact.quantity)))
            for line in self.facts.lines
            for fact in line.facts
            if fact.unit.currency and not fact.unit.measure
        )
        return amounts[-1][1] if amounts else Decimal(0)

    @cached_property
    def _under(self) -> Counter[str]:
        return Counter(heading for passage in self.document.passages for heading in set(passage.headings))

"""Figures that tables give anew for the same period."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from clairfin.facts.model import Fact
from clairfin.finance.quantities import with_value
from clairfin.revisions.differences import difference, restatement_size, same_size
from clairfin.revisions.edition import Edition
from clairfin.revisions.findings import Change, Detail
from clairfin.revisions.likeness import dice
from clairfin.revisions.table_pairs import Row, Sheet, paired_rows

SAME_TITLE = 0.8
FEWEST_AGREEING = 0.3
"""Two tables in which fewer figures agree are of different things, unless their titles say otherwise."""

Restated = tuple[Fact, Fact, Decimal]


def restatements(old: Edition, new: Edition, pairs: list[tuple[Sheet, Sheet]]) -> Iterator[Change]:
    found = defaultdict[Sheet, list[Restated]](list)
    settled: set[Row] = set()
    for before, after in pairs:
        rows = {now: was for now, was in paired_rows(before, after).items() if not {now, was} & settled}
        if _are_one_table(before, after, rows):
            settled |= {row for now, was in rows.items() if any(was.shared(now)) for row in (now, was)}
            found[after] += (each for now, was in rows.items() for each in _restated(was, now))
    for sheet, figures in found.items():
        sized = sorted(
            ((restatement_size(gap, now.quantity, new), was, now, gap) for was, now, gap in figures),
            key=lambda each: -each[0],
        )
        details = [
            Detail(old=old.cite(was.id), new=new.cite(now.id), difference=gap) for _, was, now, gap in sized
        ]
        if details:
            yield Change(
                kind="restated",
                **new.heading_of(sheet.table),
                size=sized[0][0],
                old=details[0].old,
                new=details[0].new,
                details=details,
            )


def _are_one_table(old: Sheet, new: Sheet, rows: dict[Row, Row]) -> bool:
    shared = (pair for now, was in rows.items() for pair in was.shared(now))
    agree = [same_size(was.quantity, now.quantity) for was, now in shared if was.value or now.value]
    if sum(agree) >= FEWEST_AGREEING * len(agree):
        return True
    statement = old.table.statement is not None and old.table.statement == new.table.statement
    return (statement or dice(old.title, new.title) >= SAME_TITLE) and old.relatives[0] is new


def _restated(old: Row, new: Row) -> Iterator[Restated]:
    shared = list(old.shared(new))
    flipped = [was.value * now.value < 0 for was, now in shared if was.value and now.value]
    agree = [same_size(was.quantity, now.quantity) for was, now in shared]
    # The convention changed if every sign did.
    turned = all(flipped) and (len(flipped) > 1 or any(agree))
    for (was, now), agrees in zip(shared, agree, strict=True):
        before = with_value(was.quantity, -was.value) if turned else was.quantity
        if not agrees or before.value * now.value < 0:
            yield was, now, difference(before, now.quantity)

"""Figures that tables restate, and lines that they add or drop."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from clairfin.facts.ids import label_id
from clairfin.facts.model import Fact
from clairfin.finance.quantities import with_value
from clairfin.revisions.alignment import Text
from clairfin.revisions.amounts import difference, restatement_size, same_size
from clairfin.revisions.edition import Edition
from clairfin.revisions.findings import Change, Detail, Kind
from clairfin.revisions.likeness import dice
from clairfin.revisions.stretches import MASK, tokens_of
from clairfin.revisions.table_pairs import Row, Sheet, paired_rows
from clairfin.state.evidence import Citation

SAME_TITLE = 0.8
FEWEST_AGREEING = 0.3
"""Two tables in which fewer figures agree are of different things, unless their titles say otherwise."""
NOTABLE_LINE = 0.1
"""A line of this share of revenue has a size of 1."""
LEAST_LINE, STATEMENT_LINE, WHOLE_TABLE = 0.02, 3, 0.5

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
            yield _change("restated", new, sheet, sized[0][0], details, details[0].old, details[0].new)


def _are_one_table(old: Sheet, new: Sheet, rows: dict[Row, Row]) -> bool:
    shared = (pair for now, was in rows.items() for pair in was.shared(now))
    agree = [same_size(was.quantity, now.quantity) for was, now in shared if was.value or now.value]
    if sum(agree) >= FEWEST_AGREEING * len(agree):
        return True
    statement = old.table.statement is not None and old.table.statement == new.table.statement
    return (statement or dice(old.title, new.title) >= SAME_TITLE) and old.relatives[0] is new


def _restated(old: Row, new: Row) -> Iterator[Restated]:
    shared = list(old.shared(new))
    signs = [was.value * now.value < 0 for was, now in shared if was.value and now.value]
    sizes_agree = [same_size(was.quantity, now.quantity) for was, now in shared]
    # The convention changed if every sign did, in the row's other periods too.
    one_sided = len({each.value > 0 for each in old.facts if each.value}) == 1
    turned = (
        bool(signs)
        and all(signs)
        and (any(sizes_agree) or (one_sided and len(old.facts) > 1 and _opposed(old, new)))
    )
    for (was, now), agrees in zip(shared, sizes_agree, strict=True):
        before = with_value(was.quantity, -was.value) if turned else was.quantity
        if not agrees or before.value * now.value < 0:
            yield was, now, difference(before, now.quantity)


def _opposed(old: Row, new: Row) -> bool:
    return all(was.value * now.value <= 0 for was in old.facts[:9] for now in new.facts[:9])


def line_changes(
    own: Edition, other: Edition, sheets: list[Sheet], text: Text, added: bool
) -> Iterator[Change]:
    """The rows of `own` that `other`, whose words are `text`, lacks."""
    for sheet in sheets:
        paired: dict[Row, tuple[Sheet, Row]] = {}
        for relative in reversed(_sources(sheet)):
            paired |= {row: (relative, was) for row, was in paired_rows(relative, sheet).items()}
        known = {label for relative in _sources(sheet) for label in relative.labels}
        rows = [row for row in sheet.rows if row.label and row not in paired and row.letters not in known]
        if not rows or (not paired and _is_printed(sheet, text)):
            continue
        labels = {label.row_index for label in sheet.table.labels}
        cited = [
            own.cite(label_id("", sheet.table.id, row.index) if row.index in labels else row.facts[0].id)
            for row in rows
        ]
        beside = min(paired, key=lambda row: abs(row.index - rows[0].index), default=None)
        near = other.cite(paired[beside][1].facts[0].id) if beside else None
        size = max(_line_size(row, own) for row in rows)
        size *= STATEMENT_LINE if sheet.table.statement and paired else 1 if paired else WHOLE_TABLE
        if added:
            yield _change(
                "lines_added", own, sheet, size, [Detail(new=each) for each in cited], near, cited[0]
            )
        else:
            yield _change(
                "lines_dropped", own, sheet, size, [Detail(old=each) for each in cited], cited[0], near
            )


def _sources(sheet: Sheet) -> list[Sheet]:
    """Its best match, and any relative next to that, which may be the same table overleaf or a year on."""
    numbers = [int(each.table.id[1:]) for each in sheet.relatives]
    return [each for each, at in zip(sheet.relatives, numbers, strict=True) if abs(at - numbers[0]) <= 1]


def _is_printed(sheet: Sheet, text: Text) -> bool:
    """Whether the other report has most of its labels, in another table or as words."""
    keys = [
        "".join(token.word for token in tokens_of(each.text) if token.word != MASK)
        for each in sheet.table.labels
    ]
    return 2 * sum(map(text.prints, keys)) > len(keys)


def _line_size(row: Row, edition: Edition) -> float:
    """By its latest figures: a line that was already nil has only run out of years."""
    latest = max(edition.when(fact.period) or () for fact in row.facts)
    facts = (fact for fact in row.facts if (edition.when(fact.period) or ()) == latest)
    share = max(edition.share(fact.quantity) or 0 for fact in facts)
    return LEAST_LINE + min(1, share / NOTABLE_LINE)


def _change(
    kind: Kind,
    edition: Edition,
    sheet: Sheet,
    size: float,
    details: list[Detail],
    old: Citation | None,
    new: Citation | None,
) -> Change:
    table = sheet.table
    return Change(
        kind=kind,
        section=edition.section(table.headings),
        title=table.caption or "".join(table.headings[-1:]),
        statement=table.statement,
        size=size,
        old=old,
        new=new,
        details=details,
    )

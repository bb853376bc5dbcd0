"""Lines that one report's tables have, and the other's lack."""

from collections.abc import Iterator

from clairfin.facts.ids import label_id
from clairfin.revisions.alignment import ALIKE_IN_PLACE, Text
from clairfin.revisions.edition import Edition
from clairfin.revisions.findings import Change, Detail
from clairfin.revisions.likeness import dice
from clairfin.revisions.stretches import letters_of
from clairfin.revisions.table_pairs import Row, Sheet, paired_rows

NOTABLE_LINE = 0.1
"""A line of this share of revenue, or more, has the full weight of its table."""
LEAST_LINE, MAIN_STATEMENT, OTHER_TABLE = 0.05, 2, 0.4
_MAIN = ("income", "balance", "cash_flow")
FEWEST_DIGITS = 3
"""In the figures by which a row is known, when its label is not."""


def line_changes(
    own: Edition, other: Edition, sheets: list[Sheet], text: Text, added: bool
) -> Iterator[Change]:
    """The rows of `own` that `other`, whose words are `text`, lacks."""
    for sheet in sheets:
        sources = _sources(sheet)
        paired: dict[Row, Row] = {}
        for source in reversed(sources):
            pairs = paired_rows(source, sheet)
            paired |= _relabelled(source, sheet, pairs) | pairs
        rows = [row for row in sheet.rows if row not in paired and _is_its_own(row, sources)]
        if not rows or (not paired and _is_printed(sheet, text)):
            continue
        labelled = {label.row_index for label in sheet.table.labels}
        ids = (
            label_id("", sheet.table.id, row.index) if row.index in labelled else row.facts[0].id
            for row in rows
        )
        cited = list(map(own.cite, ids))
        beside = min(paired, key=lambda row: abs(row.index - rows[0].index), default=None)
        near = other.cite(paired[beside].facts[0].id) if beside else None
        weight = MAIN_STATEMENT if sheet.table.statement in _MAIN and paired else OTHER_TABLE
        yield Change(
            kind="lines_added" if added else "lines_dropped",
            **own.heading_of(sheet.table),
            size=weight * (LEAST_LINE + min(1, _share(rows, sheet, own) / NOTABLE_LINE)),
            old=near if added else cited[0],
            new=cited[0] if added else near,
            details=[Detail(new=each) if added else Detail(old=each) for each in cited],
        )


def _sources(sheet: Sheet) -> list[Sheet]:
    """Its best match, and any relative next to that, which may be the same table overleaf or a year on."""
    numbers = [int(each.table.id[1:]) for each in sheet.relatives]
    return [each for each, at in zip(sheet.relatives, numbers, strict=True) if abs(at - numbers[0]) <= 1]


def _relabelled(source: Sheet, sheet: Sheet, pairs: dict[Row, Row]) -> dict[Row, Row]:
    """Rows that follow a pair, and whose labels have enough in common."""
    found: dict[Row, Row] = {}
    following = dict(zip([None, *source.rows], source.rows, strict=False))
    taken, last = set(pairs.values()), None
    for row in sheet.rows:
        if row in pairs:
            last = pairs[row]
        elif (was := following.get(last)) and was not in taken and _reads_alike(was, row):
            found[row] = last = was
    return found


def _reads_alike(first: Row, second: Row) -> bool:
    within = first.words <= second.words or second.words <= first.words
    return within or dice(first.words, second.words) >= ALIKE_IN_PLACE or (first.total and second.total)


def _is_its_own(row: Row, sources: list[Sheet]) -> bool:
    """It has a name, and neither that nor its figures are in the other report's table."""
    values = {abs(fact.value) for fact in row.figures.values() if fact.value}
    telling = sum(len(value.as_tuple().digits) for value in values) >= FEWEST_DIGITS
    there = any(row.letters in each.labels or (telling and values <= each.values) for each in sources)
    return bool(letters_of(row.label)) and not there


def _is_printed(sheet: Sheet, text: Text) -> bool:
    """Whether the other report has most of its labels, in another table or as words."""
    keys = list(filter(None, (letters_of(each.text) for each in sheet.table.labels)))
    return 2 * sum(map(text.prints, keys)) >= len(keys)


def _share(rows: list[Row], sheet: Sheet, edition: Edition) -> float:
    """By the latest figures, since a line that was nil has only run out of years. Totals add none."""
    latest = max(edition.when(fact.period) or () for row in sheet.rows for fact in row.facts)[:2]
    facts = (fact for row in rows if not row.total for fact in row.facts)
    shares = (
        edition.share(fact.quantity) for fact in facts if (edition.when(fact.period) or ())[:2] == latest
    )
    return max(filter(None, shares), default=0)

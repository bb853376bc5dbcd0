"""Compares two reports of the library."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from statistics import mode

from clairfin.finance.quantities import unit_name
from clairfin.finance.units import Unit, same_currency
from clairfin.library import Entry, Library
from clairfin.library.issuers import names_of
from clairfin.revisions.alignment import Text, align
from clairfin.revisions.edition import Edition
from clairfin.revisions.findings import Change, Changes, Detail
from clairfin.revisions.passage_changes import passage_changes
from clairfin.revisions.restatements import restatements
from clairfin.revisions.rewordings import Comparer, dates_in
from clairfin.revisions.row_changes import line_changes
from clairfin.revisions.table_pairs import relate, sheets_of

MOST_REDATED = 0.3
"""Between versions of one report, no more than this share of the dated sentences change their dates."""
FEWEST_SHARED = 0.1
MOST_BY_CHANCE = 0.2
"""The share of their amounts that statements in two scales may have in common."""
MOST_UNREAD = 0.05
"""Problems a page. A picture or two in a long report is not worth a warning."""


def compare(library: Library, old_entry: Entry, new_entry: Entry) -> Changes:
    """Its `to_json()` is plain JSON."""
    old, new = (_edition(library, entry) for entry in (old_entry, new_entry))
    old_text, new_text = Text(old.document), Text(new.document)
    align(old_text, new_text)
    versions = _are_versions(old, new, new_text)
    older = new if old.end and new.end and new.end < old.end else old
    old_sheets, new_sheets = sheets_of(old, older, versions), sheets_of(new, older, versions)
    changes = [
        *restatements(old, new, relate(old_sheets, new_sheets)),
        *line_changes(new, old, new_sheets, old_text, added=True),
        *line_changes(old, new, old_sheets, new_text, added=False),
        *passage_changes(Comparer(old, new, old_text, new_text, versions)),
    ]
    changes.sort(key=lambda each: (not (each.kind == "restated" and each.statement), -each.size))
    warnings = list(_warnings(old, new, new_text))
    return Changes(old=old.entry.name, new=new.entry.name, warnings=warnings, changes=_merged(changes))


def _merged(changes: list[Change]) -> list[Change]:
    """A change that the report prints again, as its notes may repeat its commentary, joins the first."""
    kept: list[Change] = []
    first_with: dict[Hashable, int] = {}
    for change in changes:
        gists = [_gist(each) for each in change.details if not change.kind.startswith("lines")]
        if gists and not change.statement and all(each in first_with for each in gists):
            at = first_with[gists[0]]
            kept[at] = kept[at].but(details=[*kept[at].details, *change.details])
        else:
            first_with = dict.fromkeys(gists, len(kept)) | first_with
            kept.append(change)
    return kept


def _gist(detail: Detail) -> Hashable:
    old, new = detail.old, detail.new
    if old and new and detail.difference is not None:
        return old.quantity, new.quantity, new.period_end
    return old and old.quote, new and new.quote


def _edition(library: Library, entry: Entry) -> Edition:
    """Its entry is fetched again, since a name grows longer when a namesake joins the library."""
    loaded = library.load(entry.id)
    return Edition(library.current(entry.id), loaded.document, loaded.facts)


def _are_versions(old: Edition, new: Edition, text: Text) -> bool:
    """Two releases of one year may both give that year as their period, so their sentences are asked too."""
    precise = new.has_statements or (new.facts.period and new.facts.period.month)
    if old.end and new.end and (old.end != new.end or precise):
        return old.end == new.end
    dates = ((dates_in(first.text), dates_in(second.text)) for first, second in text.partner.items())
    moved = [first != second for first, second in dates if first and second]
    return sum(moved) <= MOST_REDATED * len(moved)


def _warnings(old: Edition, new: Edition, text: Text) -> Iterator[str]:
    first, second = old.document.profile, new.document.profile
    names = old.entry.name, new.entry.name
    if first.issuer and second.issuer and not _one_issuer(first.issuer, second.issuer):
        yield f"These seem to be of different issuers: {first.issuer} and {second.issuer}."
    elif len(text.partner) < FEWEST_SHARED * len(text.stretches):
        yield "These have little text in common. Check that they are the same kind of report, of one issuer."
    elif first.kind and second.kind and first.kind != second.kind:
        yield f"These are of different kinds ({first.kind}, {second.kind}), so much is in one only."
    if old.end and new.end and new.end < old.end:
        yield (
            f"These seem to be in the wrong order: {names[0]} reports to {old.end}, and {names[1]} to "
            f"{new.end}. Name the older first."
        )
    yield from _other_units(old, new)
    for edition in (old, new):
        unread = [each for each in edition.document.problems if not each.unseen]
        if len(unread) > MOST_UNREAD * (edition.document.pages or 0):
            yield f"What was not read in {edition.entry.name} may show as a change. {unread[0].message}"


def _other_units(old: Edition, new: Edition) -> Iterator[str]:
    """Neither shows as a restatement, so "no changes" alone would mislead."""
    before, after = _statement_amounts(old), _statement_amounts(new)
    if not (before and after):
        return
    was, now = (mode(unit for unit, _ in each) for each in (before, after))
    repeated = {value for unit, value in before if unit == was} & {v for unit, v in after if unit == now}
    if was.currency and now.currency and not same_currency(was.currency, now.currency):
        yield f"The statements were in {was.currency} and are in {now.currency}, so they are not compared."
    elif was.scale != now.scale and len(repeated) > MOST_BY_CHANCE * len(after):
        yield (
            f"The statements have the same digits in another scale: {unit_name(was)}, then {unit_name(now)}. "
            "One scale is misprinted or misread."
        )


def _statement_amounts(edition: Edition) -> list[tuple[Unit, Decimal]]:
    cells = (cell for table in edition.document.tables if table.statement for cell in table.cells)
    return [(each.unit, abs(each.value)) for each in cells if each.value and each.unit.currency]


def _one_issuer(first: str, second: str) -> bool:
    one, other = names_of(first, ""), names_of(second, "")
    return one.own in other.whole | other.acronyms | other.parts or other.own in one.acronyms | one.parts

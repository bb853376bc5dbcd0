"""Where else a report prints a draft's figure. That bears on a contradiction, and never supports."""

from collections.abc import Iterator
from typing import NamedTuple

from clairfin.documents.model import Document
from clairfin.drafts.comparing import has_stated_size
from clairfin.facts.ids import cell_id, change_id, figure_id
from clairfin.facts.prose.figures import prose_figures
from clairfin.finance.periods import Period, period_fit
from clairfin.finance.quantities import Quantity
from clairfin.finance.terms import terms
from clairfin.library import Library
from clairfin.library.copying import item_at
from clairfin.library.shelf import Shelf
from clairfin.state.evidence import Citation
from clairfin.state.verification import Check, Reading

LEAST_SHARED = 0.6
"""The share of the draft's words for a figure that must stand beside it."""


class _Printed(NamedTuple):
    id: str
    quantity: Quantity
    period: Period | None


def lookalikes(library: Library, check: Check, reading: Reading) -> Iterator[Citation]:
    """The figures of the stated size that have like words, and no other period."""
    shelf = Shelf(library, [library.resolve(source.id) for source in reading.sources])
    for entry in shelf.entries:
        document = shelf.document(entry.id)
        words = set(terms(check.subject)) - set(terms(document.profile.issuer))
        for id, quantity, period in (*_cells(entry.id, document, words), *_prose(entry.id, document, words)):
            fit = check.period and period and period_fit(check.period, period, document.profile.calendar)
            if fit != "different" and has_stated_size(check, quantity) and (evidence := shelf.copy(id)):
                yield evidence.citation()


def other_periods(library: Library, reading: Reading) -> list[tuple[str, Quantity]]:
    cited = next(iter(reading.citations), None)
    if cited is None or cited.modality != "table" or any(each.computed for each in reading.measures):
        return []
    table = item_at(library.document(cited.document).tables, cited.id.split("/")[1])
    own = next(cell for cell in table.cells if cell_id(cited.document, table.id, cell) == cited.id)
    return [
        (cell.period.label, Quantity(cell.value, cell.unit))
        for cell in table.cells
        if cell.row_index == own.row_index or cell.column_index == own.column_index
        if cell.value is not None and cell.period and cell.period != own.period and cell.unit == own.unit
    ]


def _shares(words: set[str], *texts: str) -> bool:
    return bool(words) and len(words.intersection(terms(" ".join(texts)))) >= LEAST_SHARED * len(words)


def _cells(id: str, document: Document, words: set[str]) -> Iterator[_Printed]:
    for table in document.tables:
        for cell in table.cells:
            if cell.value is not None and _shares(words, table.caption, *cell.row, *cell.column):
                yield _Printed(cell_id(id, table.id, cell), Quantity(cell.value, cell.unit), cell.period)


def _prose(id: str, document: Document, words: set[str]) -> Iterator[_Printed]:
    for passage in (each for each in document.passages if _shares(words, each.text)):
        for found in prose_figures(passage, document.profile):
            # An undated base is for some earlier period, which is how a draft comes to have the wrong one.
            name = (span.of(passage.text) for span in (found.opening, *found.name))
            if (found.period or found.role != "base") and _shares(words, *name):
                point_at = figure_id if found.signed_value == found.figure.value else change_id
                quantity = Quantity(found.figure.value, found.figure.unit)
                yield _Printed(point_at(id, passage.id, found.figure.start), quantity, found.period)

"""Copies evidence out of a document by its id. No figure enters an answer any other way."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import attrgetter
from typing import Any, TypeVar

from clairfin.documents.model import Chart, Document, Passage, Place, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.dating import named_periods
from clairfin.facts.ids import cell_id
from clairfin.facts.model import Fact, Facts
from clairfin.facts.prose.hedged_figures import hedge_of, hedges_in
from clairfin.facts.prose.passage_figures import prose_figures
from clairfin.finance.periods import Period, end_date
from clairfin.finance.quantities import Quantity, with_value
from clairfin.finance.spans import span_of
from clairfin.state.evidence import Evidence, QuotedFigure

Item = TypeVar("Item")

_NUMBER = r"(?:0|[1-9]\d{0,8})"
_ID = re.compile(
    rf"[^/]+/(?:t{_NUMBER}/(?:cell/.+|label/{_NUMBER})|c{_NUMBER}/point/{_NUMBER}\.{_NUMBER}"
    rf"|p{_NUMBER}/(?:(?:figure|change)/{_NUMBER}|span/{_NUMBER}\.{_NUMBER}))",
    re.DOTALL | re.ASCII,
)


def item_at(items: Sequence[Item], id: str) -> Item:
    """Passages, tables and charts are numbered by their position."""
    return items[int(id[1:])]


def items_of_kind(document: Document, id: str) -> Sequence[Passage | Table | Chart]:
    return document.tables if id[0] == "t" else document.charts if id[0] == "c" else document.passages


@dataclass(frozen=True)
class _Pointer:
    id: str
    source: str
    document: Document
    facts: Facts
    document_id: str
    item: str
    position: str

    def numbers(self) -> list[int]:
        return [int(part) for part in self.position.split(".")]

    def fact(self) -> Fact | None:
        return self.facts.by_id.get(self.id.removeprefix(self.document_id).replace("/change/", "/figure/"))

    def evidence(
        self,
        place: Place,
        period: Period | None,
        surroundings: Sequence[str],
        stored: Decimal | None = None,
        **fields: Any,
    ) -> Evidence:
        """A figure's context is its Fact's. Words are dated by their surroundings."""
        profile, own = self.document.profile, self.facts.period
        if fact := self.fact():
            period, implied = fact.period, list(fact.implied)
            fields |= {"quantity": replace(fields["quantity"], unit=fact.unit), "base": fact.base}
            fields |= {"part": fact.part, "dated_by": fact.dated_by, "scaled_by": fact.scaled_by}
        else:
            implied = list(dict.fromkeys([*named_periods(surroundings), *([own] if own else [])]))
        if stored is not None:
            fields |= {
                "quantity": replace(fields["quantity"], value=stored),
                "shown": fields["quantity"].value,
            }
        start, end = span_of((fact and fact.as_of) or period, profile.calendar)
        return Evidence(
            id=self.id,
            source=self.source,
            document=self.document_id,
            page=place.page,
            bbox=list(place.box) if place.box else None,
            locator=place.locator,
            page_label=self.document.page_labels.get(place.page or 0),
            period=period,
            period_start=start,
            period_end=end,
            implied_periods=[] if period and period.year else implied,
            issuer=profile.issuer,
            calendar=profile.calendar,
            reported=end_date(own, profile.calendar) if own else None,
            **fields,
        )


def copy_evidence(id: str, source: str, document: Document, facts: Facts) -> Evidence | None:
    if not _ID.fullmatch(id):
        return None
    document_id, item, kind, position = id.split("/", 3)
    items = items_of_kind(document, item)
    if int(item[1:]) >= len(items):
        return None
    return _COPIERS[kind](_Pointer(id, source, document, facts, document_id, item, position))


def _cell(pointer: _Pointer) -> Evidence | None:
    table = item_at(pointer.document.tables, pointer.item)
    # Cells come row by row as a rule, so the search starts at the row that the id names.
    row = re.match(_NUMBER, pointer.position, re.ASCII)
    start = bisect_left(table.cells, int(row[0]) if row else 0, key=attrgetter("row_index"))
    cells = (table.cells[at] for at in range(start - len(table.cells), start))
    cell = next((c for c in cells if cell_id(pointer.document_id, table.id, c) == pointer.id), None)
    if cell is None or cell.disputed or not table.agreed:
        return None
    return pointer.evidence(
        cell.place,
        cell.period,
        [table.caption, table.stub, *cell.row, *cell.column],
        cell.stored,
        kind="cell",
        modality="table",
        quote=cell.text,
        quantity=None if cell.value is None else Quantity(cell.value, cell.unit, hedge=hedge_of(cell.text)),
        row=list(cell.row),
        column=list(cell.column),
        context=table.caption,
        headings=list(table.headings),
        status=cell.status,
        footnotes=list(cell.footnotes),
        statement=table.statement,
        total=cell.total,
        reliability=table.confidence,
        origin=table.origin,
    )


def _label(pointer: _Pointer) -> Evidence | None:
    table = item_at(pointer.document.tables, pointer.item)
    label = next((label for label in table.labels if [label.row_index] == pointer.numbers()), None)
    if label is None or not table.agreed:
        return None
    return pointer.evidence(
        label.place,
        None,
        [table.caption, *dict.fromkeys(cell.period.label for cell in table.cells if cell.period)],
        kind="label",
        modality="table",
        quote=label.text,
        row=list(label.path),
        context=table.caption,
        headings=list(table.headings),
        reliability=table.confidence,
        origin=table.origin,
    )


def _figure(pointer: _Pointer, signed: bool = False) -> Evidence | None:
    passage = item_at(pointer.document.passages, pointer.item)
    stated = prose_figures(passage, pointer.document.profile)
    found = next((each for each in stated if [each.figure.start] == pointer.numbers()), None)
    if found is None:
        return None
    figure = found.figure
    hedged = hedges_in(passage.text, [each.figure for each in stated]).get(figure.start)
    printed = Quantity(figure.value, figure.unit, hedge=hedged.hedge if hedged else None)
    return pointer.evidence(
        passage.place_of(figure.start, figure.end),
        found.period,
        [passage.text, *passage.headings[-1:]],
        kind="figure",
        modality="text",
        quote=passage.text[figure.start : figure.end],
        quantity=with_value(printed, found.signed_value) if signed else printed,
        context=_sentences_around(passage, figure.start, figure.end),
        headings=list(passage.headings),
        status=found.status,
        origin=passage.origin,
    )


def _span(pointer: _Pointer) -> Evidence | None:
    passage = item_at(pointer.document.passages, pointer.item)
    start, end = pointer.numbers()
    if not start < end <= len(passage.text):
        return None
    stated = prose_figures(passage, pointer.document.profile)
    touched = [each for each in stated if each.figure.start < end and start < each.figure.end]
    # A span that cut a figure short, or cut its hedge off, would print another figure.
    hedges = hedges_in(passage.text, [each.figure for each in stated])
    whole = [hedges.get(each.figure.start, each.figure) for each in touched]
    start, end = min([start, *(each.start for each in whole)]), max([end, *(each.end for each in whole)])
    return pointer.evidence(
        passage.place_of(start, end),
        None,
        [passage.text, *passage.headings[-1:]],
        kind="span",
        modality="text",
        quote=passage.text[start:end],
        figures=[
            QuotedFigure(quantity=Quantity(each.figure.value, each.figure.unit), period=each.period)
            for each in touched
        ],
        context=_sentences_around(passage, start, end),
        headings=list(passage.headings),
        origin=passage.origin,
    )


def _sentences_around(passage: Passage, start: int, end: int) -> str:
    spans = sentence_spans(passage.text)
    return " ".join(passage.text[first:last].strip() for first, last in spans if first < end and start < last)


def _point(pointer: _Pointer) -> Evidence | None:
    chart = item_at(pointer.document.charts, pointer.item)
    series_index, point_index = pointer.numbers()
    if series_index >= len(chart.series) or point_index >= len(chart.series[series_index].points):
        return None
    series = chart.series[series_index]
    point = series.points[point_index]
    return pointer.evidence(
        point.place,
        point.period,
        [chart.title, series.name, *chart.notes],
        point.stored,
        kind="point",
        modality="chart",
        quote=point.printed,
        quantity=Quantity(point.value, series.unit, point.error, hedge_of(point.printed)),
        row=[series.name] if series.name else [],
        column=[point.label],
        context=chart.title,
        headings=list(chart.headings),
        status=point.status,
        origin=chart.origin,
    )


_COPIERS: dict[str, Callable[[_Pointer], Evidence | None]] = {
    "cell": _cell,
    "label": _label,
    "figure": _figure,
    "change": lambda pointer: _figure(pointer, signed=True),
    "span": _span,
    "point": _point,
}

"""A brief's parts in words, so that its three forms say the same."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from clairfin.exports.brief.contents import Brief, KeyFigure, Remark, Trend
from clairfin.finance.quantities import Quantity, format_quantity, unit_name
from clairfin.finance.units import Unit
from clairfin.state.evidence import Citation

NOT_ESTABLISHED = "Not established"
LONGEST_LABEL, LONGEST_HEADING = 240, 60


class TableRow(NamedTuple):
    cells: tuple[str, str, str, str, str]
    """The name, the figure, the prior figure, the change and the source."""
    printed: str = ""
    is_header: bool = False


@dataclass(frozen=True)
class Captions:
    brief: Brief

    @property
    def byline(self) -> str:
        names = [each.name for each in self.brief.sources]
        listed = [f"[{number}] {name}" for number, name in enumerate(names, 1)] if names[1:] else names
        return " · ".join(filter(None, ["Brief by clairfin", self.brief.subtitle, *listed]))

    @property
    def footer(self) -> str:
        return "Changes are computed from the figures shown. Pages are counted from the start of the file."

    def table(self, figures: list[KeyFigure]) -> Iterator[TableRow]:
        """A header stands over each run of figures for the same two periods."""
        for periods, run in groupby(figures, lambda e: (e.current.period, e.prior.period if e.prior else "")):
            rows = list(run)
            unit = next((e.current.quantity.unit for e in rows if e.current.quantity.unit.currency), None)
            shared = unit if rows[1:] and unit and unit.scale else None
            lead = f"{unit_name(shared)}, unless shown" if shared else ""
            yield TableRow((lead, *periods, "Change" if periods[1] else "", "Source"), is_header=True)
            yield from (self._row(each, shared) for each in rows)

    def _row(self, figure: KeyFigure, shared: Unit | None) -> TableRow:
        def shown(quantity: Quantity) -> str:
            return f"{quantity.value:,f}" if quantity.unit == shared else format_quantity(quantity)

        now, prior, change = figure.current, figure.prior, figure.change
        moved = "+" * (change.value > 0) + shown(change) if change else ""
        before = shown(prior.quantity) if prior else "not established"
        source = self.places([*now.citations, *(prior.citations if prior else ())])
        cells = (figure.name, shown(now.quantity), before, moved, source)
        return TableRow(cells, _beside(figure.name, figure.printed))

    def title(self, trend: Trend) -> str:
        unit = unit_name(trend.points[-1].quantity.unit).removeprefix("no unit")
        return ", ".join(filter(None, [trend.name, unit]))

    def source(self, trend: Trend) -> str:
        places = self.places(each for point in trend.points for each in point.citations)
        return " · ".join(filter(None, [_beside(trend.name, trend.printed), places]))

    def values(self, trend: Trend) -> list[str]:
        return [f"{each.period}: {format_quantity(each.quantity)}" for each in trend.points]

    def words(self, remark: Remark) -> str:
        return f"“{remark.text}”" if remark.quoted else remark.text

    def origin(self, remark: Remark) -> str:
        heading = textwrap.shorten(remark.heading.rstrip(":."), LONGEST_HEADING, placeholder=" …")
        return f"({', '.join(filter(None, [heading, self.places(remark.citations)]))})"

    def places(self, citations: Iterable[Citation]) -> str:
        sources, found = [each.id for each in self.brief.sources], defaultdict[str, list[str]](list)
        for each in citations:
            # A locator goes on to a row and a column, which the labels and periods already give.
            place = f"p. {each.page}" if each.page else (each.locator or "").partition(", row ")[0]
            found[f"[{sources.index(each.document) + 1}] " if sources[1:] else ""].append(place)
        return "; ".join(number + ", ".join(dict.fromkeys(own)) for number, own in found.items())


def _beside(name: str, printed: str) -> str:
    return (
        "" if printed.lower() == name.lower() else textwrap.shorten(printed, LONGEST_LABEL, placeholder=" …")
    )

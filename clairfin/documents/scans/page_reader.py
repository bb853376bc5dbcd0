"""What reading needs from a vision model. The layer above implements it."""

from dataclasses import dataclass
from typing import Protocol

from clairfin.documents.model import MarkKind, PassageKind


@dataclass(frozen=True, slots=True)
class SeenTable:
    rows: tuple[tuple[str, ...], ...]
    """Cells as printed, header rows first, "" where empty. A spanning header repeats over its columns."""
    header_rows: int = 1
    above: tuple[str, ...] = ()
    """The title, subtitle and unit line."""
    below: tuple[str, ...] = ()
    """Footnotes and the source line."""


@dataclass(frozen=True, slots=True)
class SeenParagraph:
    text: str
    kind: PassageKind = "prose"


@dataclass(frozen=True, slots=True)
class SeenPage:
    paragraphs: tuple[SeenParagraph, ...] = ()
    tables: tuple[SeenTable, ...] = ()
    has_chart: bool = False


@dataclass(frozen=True, slots=True)
class SeenPoint:
    label: str
    value: str
    """A number in digits: the data label as printed, else an estimate from the axis."""
    printed: bool = False


@dataclass(frozen=True, slots=True)
class SeenSeries:
    name: str
    mark: MarkKind
    unit: str
    """As printed on the axis or in the title, such as "percent" or "USD billion"."""
    points: tuple[SeenPoint, ...]


@dataclass(frozen=True, slots=True)
class SeenChart:
    title: str
    series: tuple[SeenSeries, ...] = ()
    notes: tuple[str, ...] = ()


class PageReader(Protocol):
    """Called from several threads at once. A failed call raises ModelCallError."""

    @property
    def name(self) -> str:
        """Changes when its readings would: the models' names, for the library's record keys."""

    def read_page(self, png: bytes, *, strong: bool, attempt: int) -> SeenPage:
        """A page or a part of one. Attempts 0, 1 and 2 are independent readings, each cached on its own."""

    def read_charts(self, png: bytes) -> tuple[SeenChart, ...]:
        """Each chart in the picture, read by the stronger model."""

"""Evidence: a reasoner points at it by id, and code copies it from the document."""

from datetime import date
from typing import Literal

from pydantic import Field

from clairfin.documents.model import Cell, Origin, Statement, Status
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.quantities import Quantity
from clairfin.state.record import Record

Modality = Literal["table", "text", "chart"]
MODALITIES: tuple[Modality, ...] = ("text", "table", "chart")
Authority = Literal["table", "tool_derived", "text", "chart"]
Stance = Literal["fact", "hedge", "attribution"]


def cell_id(document: str, table: str, cell: Cell) -> str:
    """`cell` is one of the table's own. Two can share a printed cell, so the id holds its text too."""
    return f"{document}/{table}/cell/{cell.row_index}.{cell.column_index}.{cell.text[:24]}"


def label_id(document: str, table: str, row_index: int) -> str:
    return f"{document}/{table}/label/{row_index}"


def figure_id(document: str, passage: str, start: int) -> str:
    """A figure in prose, by where it starts in the passage."""
    return f"{document}/{passage}/figure/{start}"


def change_id(document: str, passage: str, start: int) -> str:
    """The same figure, negative where its sentence gives it as the size of a fall."""
    return f"{document}/{passage}/change/{start}"


def span_id(document: str, passage: str, start: int, end: int) -> str:
    return f"{document}/{passage}/span/{start}.{end}"


def point_id(document: str, chart: str, series_index: int, point_index: int) -> str:
    return f"{document}/{chart}/point/{series_index}.{point_index}"


class Citation(Record):
    """A piece of evidence as an answer shows it."""

    id: str
    source: str
    document: str
    """The source's id in the library."""
    page: int | None = None
    bbox: list[float] | None = None
    locator: str | None = None
    page_label: str | None = None
    modality: Modality
    quote: str
    """The text inside the box, as printed. Empty for a point measured on a chart."""
    quantity: Quantity | None = None
    row: list[str] = Field(default_factory=list)
    """A cell's labels, or a point's series."""
    column: list[str] = Field(default_factory=list)
    """A cell's header parts, or a point's category."""
    context: str = ""
    """The table's caption, the chart's title, or the sentence."""
    period: Period | None = None
    period_end: date | None = None
    status: Status = "actual"
    footnotes: list[str] = Field(default_factory=list)

    @property
    def where(self) -> str:
        place = f"page {self.page}" if self.page else self.locator
        return f"{self.source}, {place}" if place else self.source


class QuotedFigure(Record):
    quantity: Quantity
    period: Period | None = None


class Evidence(Citation):
    """A citation, with what the checks need to know about it."""

    kind: Literal["cell", "label", "figure", "span", "point"]
    headings: list[str] = Field(default_factory=list)
    issuer: str = ""
    calendar: FiscalCalendar = Field(default_factory=FiscalCalendar)
    reported: date | None = None
    """The end of the period that its document reports on."""
    implied_periods: list[Period] = Field(default_factory=list)
    """For evidence with no period of its own, those that its surroundings and its document name."""
    figures: list[QuotedFigure] = Field(default_factory=list)
    """The figures inside a span."""
    statement: Statement | None = None
    total: bool = False
    reliability: float = 1.0
    """Its table's confidence."""
    origin: Origin = "native"

    @property
    def measured(self) -> bool:
        return self.quantity is not None and self.quantity.error > 0

    @property
    def container(self) -> str:
        """The table, passage or chart that holds it."""
        return "/".join(self.id.split("/")[:2])

    def citation(self) -> Citation:
        return Citation(**{name: getattr(self, name) for name in Citation.model_fields})


class Pick(Record):
    """A reasoner's pointer from an operand to evidence."""

    operand: str
    evidence: str
    confidence: float = Field(ge=0, le=1)
    """That this is the metric asked for. It is compared across modalities."""
    stance: Stance = "fact"
    features: dict[str, float] = Field(default_factory=dict)
    """How the match was scored, for the risk model."""


class Choice(Record):
    """What a reasoner makes of one modality's candidates."""

    picks: list[Pick] = Field(default_factory=list)
    """All of a series operand's members, in order. Several picks for any other operand are readings of the
    same thing: they corroborate, or conflict if their confidence is alike."""
    rivals: list[Pick] = Field(default_factory=list)
    """What came nearest without being picked, best first. Never evidence."""
    remark: str = ""
    """Why an operand has no pick, as a sentence."""

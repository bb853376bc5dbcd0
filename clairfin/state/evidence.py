"""Evidence: a reasoner points at it by id, and code copies it from the document."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from clairfin.documents.model import Box, Origin, Statement, Status
from clairfin.facts.ids import container_of
from clairfin.facts.model import Source
from clairfin.finance.parts import Part
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.quantities import Quantity
from clairfin.state.record import Record

Modality = Literal["table", "text", "chart"]
MODALITIES: tuple[Modality, ...] = ("text", "table", "chart")
Authority = Literal["table", "tool_derived", "text", "chart"]
Stance = Literal["fact", "hedge", "attribution"]


class Context(Record):
    """A reasoner's pointer to printed words that say what some evidence is. An unset part stays as read."""

    about: list[str]
    """Evidence ids."""
    exhibit: str
    """The table, passage or chart that prints the words."""
    words: str
    period: Period | None = None
    scale: str | None = None
    currency: str | None = None
    measure: str | None = None
    """Each of these three is empty where the figure has none."""
    entity: str = ""
    basis: Status | None = None


class Grounds(Record):
    """Printed words from which a model read some of a figure's context."""

    parts: list[str]
    """Any of period, unit, entity and basis. None, if the words only bear out what code had read."""
    words: str
    page: int | None = None
    where: str = ""
    exhibit: str = ""
    span: str = ""
    """The id of their own citation, if they are in a passage."""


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
    shown: Decimal | None = None
    """Where a spreadsheet's format rounds the figure, the number shown. `quantity` is then the one stored."""
    row: list[str] = Field(default_factory=list)
    """A cell's labels, or a point's series."""
    column: list[str] = Field(default_factory=list)
    """A cell's header parts, or a point's category."""
    context: str = ""
    """The table's caption, the chart's title, or the sentence."""
    headings: list[str] = Field(default_factory=list)
    """Those that it stands under, outermost first."""
    period: Period | None = None
    period_start: date | None = None
    period_end: date | None = None
    """Each is given only where the report supports it. A balance has only an end."""
    status: Status = "actual"
    footnotes: list[str] = Field(default_factory=list)
    grounds: list[Grounds] = Field(default_factory=list)

    @property
    def has_a_box(self) -> bool:
        return bool(self.page and self.bbox and len(self.bbox) == len(Box._fields))

    @property
    def where(self) -> str:
        place = self.locator or (self.page and f"page {self.page}")
        return f"{self.source}, {place}" if place else self.source


class RowCell(Record):
    column: list[str]
    text: str


class Found(Citation):
    """A result of a search: some sentences, a row of a table, or a chart."""

    cells: list[RowCell] = Field(default_factory=list)
    """A row's cells as printed, each with its headers."""


class QuotedFigure(Record):
    quantity: Quantity
    period: Period | None = None


class Evidence(Citation):
    """A citation, with what the checks need to know about it."""

    kind: Literal["cell", "label", "figure", "span", "point"]
    issuer: str = ""
    calendar: FiscalCalendar = Field(default_factory=FiscalCalendar)
    reported: date | None = None
    """The end of the period that its document reports on."""
    implied_periods: list[Period] = Field(default_factory=list)
    """For evidence with no period of its own, those that its surroundings and its document name."""
    dated_by: Source = "own"
    scaled_by: Source = "own"
    vouched: bool = False
    """A reader of context put it forward, so only a period that the report states can rule it out."""
    base: Period | None = None
    """For a printed change, the period that it is measured from."""
    part: Part | None = None
    """For a figure in a series of days, weeks, months or quarters, the time that it is for."""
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
        return container_of(self.id)

    def citation(self) -> Citation:
        return Citation(**{name: getattr(self, name) for name in Citation.model_fields})


class Pick(Record):
    """A reasoner's pointer from an operand to evidence."""

    operand: str
    evidence: str
    confidence: float = Field(ge=0, le=1)
    """That this is the metric asked for. It is compared across modalities."""
    stance: Stance = "fact"


class Choice(Record):
    """What a reasoner makes of one modality's candidates."""

    picks: list[Pick] = Field(default_factory=list)
    """All of a series operand's members, in order. Several picks for any other operand are readings of the
    same thing: they corroborate, or conflict if their confidence is alike."""
    rivals: list[Pick] = Field(default_factory=list)
    """What came nearest without being picked, best first. Never evidence."""
    context: list[Context] = Field(default_factory=list)
    remark: str = ""
    """Why an operand has no pick, as a sentence."""

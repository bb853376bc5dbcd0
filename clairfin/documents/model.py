"""What was read from a file. Every piece carries its place."""

import copyreg
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from operator import attrgetter
from typing import Literal, NamedTuple

from clairfin.finance.notation import Notation
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.units import Unit

Status = Literal["actual", "provisional", "revised", "estimate", "forecast", "budget", "target"]
Statement = Literal["income", "balance", "cash_flow", "equity", "comprehensive_income"]
Origin = Literal["native", "ocr", "vision"]
PassageKind = Literal["prose", "heading", "item", "footnote"]
MarkKind = Literal["bar", "line", "area", "slice", "marker"]
Amount = Literal["", "scalable", "exact"]
"""An exact amount, such as a price or one "in dollars", takes no scale from outside its table."""
ReportKind = Literal[
    "",
    "annual report",
    "interim report",
    "quarterly filing",
    "earnings release",
    "presentation",
    "minutes",
    "policy statement",
    "budget",
    "statistical release",
    "economic report",
    "factsheet",
]


class Box(NamedTuple):
    """Fractions of the page as displayed, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre lies in this one."""
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom


WHOLE_PAGE = Box(0.0, 0.0, 1.0, 1.0)


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Place:
    """A box on a physical page, counted from 1, or a locator such as "Sheet1!B4" where there are no boxes."""

    page: int | None = None
    box: Box | None = None
    locator: str | None = None
    """A slide has both its number as a page, and a locator."""

    @property
    def name(self) -> str:
        return self.locator or (f"page {self.page}" if self.page else "")


class Run(NamedTuple):
    """A stretch of a passage's text on one printed line. Each word of a figure is a run of its own."""

    start: int
    end: int
    box: Box


@dataclass(frozen=True, slots=True)
class Passage:
    """One paragraph, heading, list item or footnote. Its runs say where each part lies."""

    id: str
    text: str
    place: Place
    kind: PassageKind | Literal["cell"] = "prose"
    headings: tuple[str, ...] = ()
    """The headings that it stands under, outermost first."""
    runs: tuple[Run, ...] = ()
    origin: Origin = "native"
    overleaf: int | None = None
    """Where in `text` the next page starts, if a page break cut the last sentence."""

    def place_of(self, start: int, end: int) -> Place:
        """The place of `text[start:end]`. Of words on two pages, that of the part with the first digit."""
        page = self.place.page
        if page and self.overleaf is not None:
            anchor = next(
                (at for at, letter in enumerate(self.text[start:end], start) if letter.isdigit()), start
            )
            if anchor >= self.overleaf:
                page, start = page + 1, max(start, self.overleaf)
            else:
                end = min(end, self.overleaf)
        boxes = [run.box for run in self.runs if run.start < end and start < run.end]
        return Place(page, enclosing(boxes)) if boxes else self.place


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell of a table's body. Row labels and headers are not cells: they are in each cell's paths."""

    text: str
    place: Place
    row_index: int
    column_index: int
    row: tuple[str, ...]
    """Labels, outermost section first."""
    column: tuple[str, ...]
    """Header parts, top to bottom."""
    value: Decimal | None = None
    unit: Unit = field(default_factory=Unit)
    period: Period | None = None
    status: Status = "actual"
    footnotes: tuple[str, ...] = ()
    total: bool = False
    """Whether its row totals other rows, by its label or because they add up to it."""
    disputed: bool = False
    """Readings of it differ, or nothing confirms a vision model's reading. It is never evidence."""
    concept: str = ""
    """The name in its inline XBRL tag. Its unit and period are then the tag's, and nothing overrules them."""
    amount: Amount = ""
    """Set where it may be money. `unit` is only what its own table states, which its Fact completes."""
    stored: Decimal | None = None
    """What a spreadsheet holds, where its format rounds that to `value`. Arithmetic uses it."""


@dataclass(frozen=True, slots=True)
class RowLabel:
    """The printed label of a body or section row, so that a label can be quoted as an answer."""

    row_index: int
    text: str
    place: Place
    path: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Table:
    id: str
    place: Place
    cells: tuple[Cell, ...]
    labels: tuple[RowLabel, ...] = ()
    caption: str = ""
    """Its title and subtitle, or the sentence that introduces it."""
    stub: str = ""
    """The header over the row labels."""
    headings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    statement: Statement | None = None
    """Set on a primary financial statement only."""
    confidence: float = 1.0
    """Highest where rows add up to a total, and lowest where its readings disagree."""
    agreed: bool = True
    """False when it was in doubt and no two readings agreed. Its cells are then never evidence."""
    origin: Origin = "native"
    passages_before: int = 0
    """How many of the document's passages are read before it."""


@dataclass(frozen=True, slots=True)
class Point:
    label: str
    """Its category or date."""
    value: Decimal
    place: Place
    """The printed label's box where there is one, else the mark's."""
    error: Decimal = Decimal(0)
    """The bound on a measured value's error, in the series' unit. Zero for a printed value."""
    printed: str = ""
    """The data label as printed. Empty for a measured value."""
    period: Period | None = None
    status: Status = "actual"
    stored: Decimal | None = None
    """What an Office chart holds, where its label rounds that to `value`. Arithmetic uses it."""


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    """Empty for a chart's only series when it has no legend."""
    mark: MarkKind
    unit: Unit
    points: tuple[Point, ...]
    """In the axis's order."""
    tick: str = ""
    """One of its axis's ticks, where all are like "2.000", which only the document's notation settles."""
    start_assumed: bool = False
    """Its first point was taken for January's, since the axis has a year under it."""


@dataclass(frozen=True, slots=True)
class Chart:
    id: str
    place: Place
    title: str
    """The figure's title, then the panel's and any subtitle."""
    series: tuple[Series, ...] = ()
    headings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    unreadable: str = ""
    """Why it has no series."""
    origin: Origin = "native"


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read, with the remedy if there is one."""

    page: int | None
    message: str
    unseen: bool = False
    """It is no fault: the file does not show that part, so it was left out."""


@dataclass(frozen=True, slots=True)
class Profile:
    """What a document says about itself. An empty part is one that it does not state."""

    title: str = ""
    issuer: str = ""
    period: Period | None = None
    """The period that it reports on."""
    calendar: FiscalCalendar = field(default_factory=FiscalCalendar)
    currency: str = ""
    kind: ReportKind = ""
    scale: str = ""
    """The scale that most of its tables give amounts in."""
    corrected: tuple[str, ...] = ()
    """The parts that a user has set, which no other default overrules."""
    notation: Notation = field(default_factory=Notation)


@dataclass(frozen=True, slots=True)
class Document:
    """Passages, tables and charts in reading order, numbered p0, t0 and c0 onwards."""

    pages: int | None
    passages: tuple[Passage, ...] = ()
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    problems: tuple[Problem, ...] = ()
    profile: Profile = field(default_factory=Profile)
    page_labels: dict[int, str] = field(default_factory=dict)
    """The printed label of each physical page that has one."""
    banners: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The running headers and footers of each page that has some. A file without pages has them under 0."""


def pickle_by_fields(record: type) -> None:
    """Readers send these by the thousand, and a slotted dataclass's own pickling is several times slower."""
    values = attrgetter(*(each.name for each in fields(record)))
    copyreg.pickle(record, lambda instance: (record, values(instance)))


for _record in (Place, Point, Cell, Period, Unit):
    pickle_by_fields(_record)

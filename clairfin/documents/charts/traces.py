"""What a plot draws, before it is named, dated and valued."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from clairfin.documents.charts.axes import Axis
from clairfin.documents.charts.lettering import Label
from clairfin.documents.model import MarkKind
from clairfin.documents.pdf.geometry import Rect, turned_back
from clairfin.documents.pdf.page import Shape


class Style(NamedTuple):
    fill: int | None
    stroke: int | None
    dashed: bool = False
    width: float = 0.0


def style_of(shape: Shape) -> Style:
    return Style(shape.fill, shape.stroke, shape.dashed, round(shape.width, 1))


@dataclass(slots=True, eq=False)
class Mark:
    """One bar, or one point of a line. Places are in the plot's own, perhaps turned, frame."""

    x: float
    end: float
    rect: Rect
    start: float | None = None
    """Where it starts, if it is stacked on another mark or floats. Its value is then its length."""
    printed: Label | None = None
    floating: bool = False
    projected: bool = False
    """It lies in the part of the plot that is marked as a forecast."""
    off_scale: bool = False
    """The page shows that it was not drawn to scale, so only a printed value counts."""


@dataclass(slots=True, eq=False)
class Trace:
    kind: MarkKind
    style: Style
    marks: list[Mark]
    """From left to right."""
    name: str = ""
    marker: Style | None = None
    """The style of the markers on a line."""
    total: bool = False
    """It is the top of each stack, not a drawn series."""
    side: Literal["left", "right", ""] = ""
    """The axis that an arrow by its name points to."""
    projected: bool = False
    """It is the dashed continuation of a line."""
    blur: float = 0.0
    """In points. How far its marks may be from its true points, where only its outline is drawn."""
    narrow: list[Mark] = field(default_factory=list)
    """Bars for shorter periods than those of `marks`."""

    @property
    def colour(self) -> int | None:
        return self.style.stroke if self.kind == "line" else self.style.fill


@dataclass(slots=True, eq=False)
class Plot:
    """The area inside a chart's axes. A sideways plot and all that it holds are turned upright."""

    rect: Rect
    size: float
    """The size of its small print."""
    sideways: bool = False
    left: Axis | None = None
    right: Axis | None = None
    baseline: float | None = None
    """The line that its bars stand on, where it has no value axis."""
    to_scale: bool = True
    """False if its labels only follow the order of its bars' sizes."""
    traces: list[Trace] = field(default_factory=list)
    shapes: set[Shape] = field(default_factory=set)
    """The shapes that were read as data, and so are no part of a legend."""

    @property
    def axes(self) -> list[Axis]:
        return [axis for axis in (self.left, self.right) if axis]

    @property
    def area(self) -> Rect:
        return self.on_page(self.rect)

    @property
    def marks(self) -> list[Mark]:
        return [mark for trace in self.traces for mark in trace.marks]

    @property
    def printed(self) -> list[Label]:
        return [mark.printed for mark in self.marks if mark.printed]

    def base_on(self, axis: Axis) -> float:
        """Where bars and areas start: at the axis's zero, or the edge nearest to it."""
        return self.rect.bottom if axis.log else min(max(axis.place_of(0), self.rect.top), self.rect.bottom)

    def on_page(self, rect: Rect) -> Rect:
        return turned_back(rect) if self.sideways else rect

"""The visible marks of one page, in points from the top left corner of the page as displayed."""

import math
from dataclasses import dataclass

from clairfin.documents.model import Box, Origin, Place
from clairfin.documents.pdf.geometry import XY, Bounded, Rect

WHITE = 0xFFFFFF
SCAN_SHARE = 0.5
"""Pictures over more than this share of a page may be a scan of it."""
BOX_STEPS = 10_000
"""A box's edges are rounded to one part in this many of the page."""
ASCENT, DESCENT = 0.8, 0.2
"""A level word's box runs this many ems above and below its baseline, whatever its font."""


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool = False
    angle: int = 0
    """Degrees anticlockwise from horizontal."""
    raised: bool = False
    """A superscript, such as a footnote mark. It is never joined to the word before it."""
    colour: int = 0
    """0xRRGGBB."""

    @property
    def baseline(self) -> float:
        return self.bottom - DESCENT * self.size

    @property
    def rect(self) -> Rect:
        return Rect(self.left, self.top, self.right, self.bottom)


@dataclass(slots=True, eq=False)
class Shape:
    """One subpath, with its form matrices applied and its curves flattened."""

    points: list[XY]
    rect: Rect
    """Its bounds, cut to its clip."""
    fill: int | None
    stroke: int | None
    """0xRRGGBB, or None when it is not filled or not stroked."""
    width: float = 0.0
    dashed: bool = False
    closed: bool = False
    curved: bool = False
    knots: tuple[XY, ...] = ()
    """The ends of its segments before flattening, if it is curved. A smoothed line has its data there."""

    @property
    def shows(self) -> bool:
        """Whether it does on white paper."""
        return self.fill not in (None, WHITE) or self.stroke not in (None, WHITE)


def block_of(area: Rect, fill: int) -> Shape:
    left, top, right, bottom = area
    return Shape([(left, top), (right, top), (right, bottom), (left, bottom)], area, fill, None, closed=True)


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    words: list[Word]
    shapes: list[Shape]
    pictures: list[Rect]
    origin: Origin = "native"
    turn: int = 0
    """Degrees that the displayed page was turned clockwise to make its text upright. `box` turns it back."""
    skew: float = 0.0
    """Degrees that a scan was then turned anticlockwise to make its lines level."""
    left_out: tuple[str, ...] = ()
    """The kinds of text that it holds but does not show."""

    def box(self, area: Bounded) -> Box:
        if self.skew:
            area = self._askew(area)
        left, right = _fraction(area.left / self.width), _fraction(area.right / self.width)
        top, bottom = _fraction(area.top / self.height), _fraction(area.bottom / self.height)
        for _ in range(self.turn // 90):
            left, top, right, bottom = top, _fraction(1 - right), bottom, _fraction(1 - left)
        return Box(left, top, right, bottom)

    def _askew(self, area: Bounded) -> Rect:
        slope = math.sin(math.radians(self.skew))
        dx = -slope * (area.top + area.bottom - self.height) / 2
        dy = slope * (area.left + area.right - self.width) / 2
        return Rect(area.left + dx, area.top + dy, area.right + dx, area.bottom + dy)

    def place(self, area: Bounded) -> Place:
        return Place(self.number, self.box(area))


def _fraction(share: float) -> float:
    return int(share * BOX_STEPS + 0.5) / BOX_STEPS if 0 < share < 1 else float(share >= 1)

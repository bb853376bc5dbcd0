"""The visible marks of one page, in points from the top left corner of the page as displayed."""

from dataclasses import dataclass
from typing import NamedTuple

from clairfin.documents.model import Box, Origin, Place

BOX_DECIMALS = 4


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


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


@dataclass(slots=True, eq=False)
class Shape:
    """One subpath, with its form matrices applied and its curves flattened."""

    points: list[tuple[float, float]]
    rect: Rect
    """Its bounds, cut to its clip."""
    fill: int | None
    stroke: int | None
    """0xRRGGBB, or None when it is not filled or not stroked."""
    width: float = 0.0
    dashed: bool = False
    closed: bool = False
    curved: bool = False


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    words: list[Word]
    shapes: list[Shape]
    pictures: list[Rect]
    origin: Origin = "native"

    def box(self, area: Rect | Word) -> Box:
        edges = (
            area.left / self.width,
            area.top / self.height,
            area.right / self.width,
            area.bottom / self.height,
        )
        return Box(*(round(min(max(edge, 0.0), 1.0), BOX_DECIMALS) for edge in edges))

    def place(self, area: Rect | Word) -> Place:
        return Place(self.number, self.box(area))

"""A table as laid out, before anything is known of its meaning. Every format produces one."""

from dataclasses import dataclass
from decimal import Decimal

from clairfin.documents.model import Origin, Place, Status, pickle_by_fields

EMS_PER_SPACE = 0.5
"""The indent that a leading space stands for in plain text or a sheet."""


@dataclass(frozen=True, slots=True)
class GridCell:
    """A non-empty cell. A label wrapped over several lines is one cell."""

    text: str
    row: int
    column: int
    place: Place
    row_span: int = 1
    column_span: int = 1
    indent: float = 0.0
    """How far the text starts from its column's left edge, in ems."""
    bold: bool = False
    marks: tuple[str, ...] = ()
    """Raised footnote marks, which are not part of `text`."""
    stored: Decimal | None = None
    """A spreadsheet's number before its format rounded it, in the scale of `text`."""
    scale: str = ""
    """What its number format divides by, where `text` does not say."""
    measure: str = ""
    """The word that its number format ends `text` with, such as "stores"."""


@dataclass(frozen=True, slots=True)
class Grid:
    cells: tuple[GridCell, ...]
    place: Place
    header_rows: int | None = None
    """How many rows at the top are header, where the format or the layout shows it."""
    above: tuple[str, ...] = ()
    """The title, subtitle, unit line or introducing sentence, top to bottom."""
    below: tuple[str, ...] = ()
    """Footnotes and the source line."""
    headings: tuple[str, ...] = ()
    origin: Origin = "native"
    decimal_comma: bool | None = None
    """Whether "1.204" is a thousand and more, where the format or the rest of the file shows it."""
    status: Status = "actual"
    """Of the figures whose labels name none."""


pickle_by_fields(GridCell)

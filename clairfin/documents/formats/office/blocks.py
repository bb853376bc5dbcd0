"""What a Word file or a slide is read into, before it joins the flow."""

from dataclasses import dataclass, field

from clairfin.documents.formats.named_figures import is_amount
from clairfin.documents.tables.raw_grid import Grid

POINTS_PER_EM = 10


@dataclass(slots=True)
class Paragraph:
    text: str
    """With its tabs and line breaks, and its footnote marks fenced off."""
    label: str = ""
    """Its automatic number."""
    level: int | None = None
    """Set on a heading."""
    listed: bool = False
    bold: bool = False
    indent: float = 0.0
    """In ems."""
    tab_stops: tuple[float, ...] = ()
    notes: list["Note"] = field(default_factory=list)
    omissions: list[str] = field(default_factory=list)
    """The kinds of what was left out of it."""
    boxed: bool = False
    """It is in a text box, and so no part of the cell that the box is anchored in."""


@dataclass(frozen=True, slots=True)
class Note:
    """A footnote or an endnote."""

    mark: str
    locator: str
    text: str
    rest: list["Block"]
    """Its tables and charts."""


@dataclass(slots=True)
class Table:
    """Its cells' locators lack the table's number, which is known once the tables are in order."""

    grid: Grid
    notes: list[Note] = field(default_factory=list)
    omissions: list[tuple[str, int]] = field(default_factory=list)
    """Each with its row."""

    @property
    def has_amounts(self) -> bool:
        """A page number in the table of a page header is none."""
        return sum(is_amount(cell.text) for cell in self.grid.cells) > 1


@dataclass(frozen=True, slots=True)
class ChartPart:
    xml: bytes


Block = Paragraph | Table | ChartPart


def merged(paragraphs: list[Paragraph], text: str, *, listed: bool = False) -> Paragraph:
    """One in place of several, with all their notes and omissions."""
    notes = [note for paragraph in paragraphs for note in paragraph.notes]
    omissions = [kind for paragraph in paragraphs for kind in paragraph.omissions]
    return Paragraph(text, listed=listed, notes=notes, omissions=omissions)

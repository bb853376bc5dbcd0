"""Sets words and rules straight onto a Page, and shows the grids found on it."""

from reportlab.pdfbase.pdfmetrics import stringWidth

from clairfin.documents.pdf.geometry import Rect
from clairfin.documents.pdf.page import Page, Shape, Word
from clairfin.documents.pdf.tables.table_finder import find_tables

PROSE = (
    "the committee noted that activity continued to expand at a solid pace while prices rose more slowly "
    "than in the year before and that lending to firms and households remained broadly stable over time "
) * 8


class Sheet:
    """`y` is always a baseline, in points from the top."""

    def __init__(self, number=1, size=9.0, width=612, height=792):
        self.page = Page(number, width, height, [], [], [])
        self.size = size

    def text(self, x, y, text, align="left", *, bold=False, size=None, raised=False):
        size = size or self.size
        x -= stringWidth(text, "Helvetica", size) * {"left": 0, "centre": 0.5, "right": 1}[align]
        for part in text.split(" "):
            width = stringWidth(part, "Helvetica", size)
            if part:
                box = (x, y - 0.8 * size, x + width, y + 0.2 * size)
                self.page.words.append(Word(part, *box, size, bold, raised=raised))
            x += width + stringWidth(" ", "Helvetica", size)

    def row(self, y, label, values, edges, *, x=50, align="right", bold=False):
        self.text(x, y, label, bold=bold)
        for value, edge in zip(values, edges, strict=False):
            self.text(edge, y, value, align, bold=bold)

    def rows(self, y, rows, edges, *, x=50, pitch=13, align="right"):
        for index, (label, *values) in enumerate(rows):
            self.row(y + index * pitch, label, values, edges, x=x, align=align)

    def prose(self, x, y, width, lines, pitch=11.3):
        words = PROSE.split()
        for index in range(lines):
            line = [words.pop(0)]
            while stringWidth(" ".join([*line, words[0]]), "Helvetica", self.size) < width:
                line.append(words.pop(0))
            self.text(x, y + index * pitch, " ".join(line))

    def rule(self, left, top, right, bottom=None):
        bottom = top if bottom is None else bottom
        points = [(left, top), (right, bottom)]
        self.page.shapes.append(Shape(points, Rect(left, top, right, bottom), None, 0, 0.5))

    def lattice(self, xs, ys):
        for y in ys:
            self.rule(xs[0], y, xs[-1])
        for x in xs:
            self.rule(x, ys[0], x, ys[-1])

    def grids(self):
        return [table.readings[0] for table in find_tables(self.page)]

    def grid(self):
        (grid,) = self.grids()
        return grid


def body(grid):
    """Its rows under the header, with "" for an empty cell."""
    width = max(cell.column + cell.column_span for cell in grid.cells)
    rows = {}
    for cell in grid.cells:
        if cell.row >= (grid.header_rows or 0):
            rows.setdefault(cell.row, [""] * width)[cell.column] = cell.text
    return [rows[index] for index in sorted(rows)]


def headers(grid):
    """The header over each column but the first, its parts joined by " > "."""
    width = max(cell.column + cell.column_span for cell in grid.cells)
    cells = sorted((cell for cell in grid.cells if cell.row < grid.header_rows), key=lambda cell: cell.row)
    return [
        " > ".join(cell.text for cell in cells if cell.column <= column < cell.column + cell.column_span)
        for column in range(1, width)
    ]

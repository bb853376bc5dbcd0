"""Works out a table's columns from how the phrases of its rows line up."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from clairfin.documents.pdf.tables.cell_phrases import NUMERAL, Phrase, phrase_of
from clairfin.documents.pdf.tables.phrase_lines import Line, line_of
from clairfin.documents.pdf.tables.rules import Ruling

# In ems.
NEAR = 1.2
SAME_EDGE = 0.6

MAX_CROSSING_SHARE = 0.2


@dataclass(slots=True, eq=False)
class Column:
    left: float
    right: float
    members: dict[int, Phrase] = field(default_factory=dict)
    """Its phrase on each line, by the line's number."""
    _counted: int = 0
    _numeric: bool = False

    @property
    def numeric(self) -> bool:
        """Whether it holds mostly figures and dashes."""
        if self._counted != len(self.members):
            self._counted = len(self.members)
            self._numeric = (
                sum(p.kind in ("figure", "blank") for p in self.members.values()) >= self._counted / 2
            )
        return self._numeric

    @property
    def outer_left(self) -> float:
        """Its left edge with any detached currency signs."""
        return min([self.left, *(phrase.left for phrase in self.members.values())])

    def take(self, row: int, phrase: Phrase) -> None:
        self.left, self.right = min(self.left, phrase.start), max(self.right, phrase.right)
        self.members[row] = phrase

    def overlap(self, left: float, right: float) -> float:
        """Negative when they are apart."""
        return min(self.right, right) - max(self.left, left)


def aligned_columns(rows: list[Line], tall_cells: Sequence[list[Phrase]] = ()) -> list[Column]:
    """Narrow phrases are placed first, so that a long label or a spanning cell cannot fuse two columns."""
    columns: list[Column] = []
    bridges: list[tuple[int, Phrase]] = []
    placed = [(row, phrase) for row, line in enumerate(rows) for phrase in line.phrases]
    placed += [(row, phrase) for cell in tall_cells for row, phrase in enumerate(cell)]
    for row, phrase in sorted(placed, key=lambda item: item[1].right - item[1].start):
        start, right = phrase.start, phrase.right
        hits = [column for column in columns if column.left < right and start < column.right]
        if not hits:
            columns.append(Column(start, right, {row: phrase}))
        elif len(hits) == 1:
            hits[0].take(row, phrase)
        else:
            bridges.append((row, phrase))
    columns.sort(key=lambda column: column.left)
    while pair := next((pair for pair in pairwise(columns) if _one_column(*pair, bridges)), None):
        bridges = _merge(*pair, columns, bridges)
    return columns


def _one_column(first: Column, second: Column, bridges: list[tuple[int, Phrase]]) -> bool:
    together = len(first.members.keys() & second.members.keys())
    across = [phrase for _, phrase in bridges if phrase.start < first.right and second.left < phrase.right]
    # A label that runs over two columns of figures does not make them one.
    crossing = sum(phrase.kind != "text" or not (first.numeric and second.numeric) for phrase in across)
    if not first.numeric and not second.numeric and crossing and crossing + len(first.members) > 3 * together:
        return True
    if crossing:
        return not together or (
            crossing > together and not (first.numeric and len(second.members) > crossing)
        )
    em = next(iter(second.members.values())).size
    if together:
        stray = not first.numeric and not second.numeric and len(first.members) > 4 * len(second.members)
        return stray and second.left - first.right < 2 * NEAR * em
    if not first.numeric and not second.numeric:
        return second.left - first.right < 4 * NEAR * em
    # Dashes are often centred in a column whose figures are not.
    dashes = any(all(p.kind == "blank" for p in column.members.values()) for column in (first, second))
    near = second.left - first.right < NEAR * em * (3 if dashes else 1)
    return (near or second.outer_left < first.right) and (
        first.numeric or len(first.members) < len(second.members) / 3
    )


def _merge(
    first: Column, second: Column, columns: list[Column], bridges: list[tuple[int, Phrase]]
) -> list[tuple[int, Phrase]]:
    """Returns the bridges that still cross from one column to another."""
    columns.remove(second)
    first.right = second.right
    first.members |= second.members
    remaining = []
    for row, phrase in bridges:
        hits = [column for column in columns if column.overlap(phrase.start, phrase.right) > 0]
        if hits == [first]:
            first.take(row, phrase)
        else:
            remaining.append((row, phrase))
    return remaining


def projected_columns(rows: list[Line]) -> list[Column]:
    """Columns are parted by strips of white space that few rows cross."""
    edges = sorted(edge for line in rows for p in line.phrases for edge in ((p.start, 1), (p.right, -1)))
    allowed = MAX_CROSSING_SHARE * len(rows)
    cuts, depth = [], 0
    for x, step in edges:
        if depth > allowed >= depth + step:
            cuts.append(x)
        depth += step
    return _cut_at(rows, cuts[:-1])


def walled_columns(rows: list[Line], ruling: Ruling) -> list[Column]:
    """Columns are parted by upright rules."""
    return _cut_at(rows, ruling.walls(rows[len(rows) // 2].middle))


def _cut_at(rows: list[Line], cuts: list[float]) -> list[Column]:
    columns: dict[int, Column] = {}
    for row, line in enumerate(rows):
        for phrase in line.phrases:
            at = bisect(cuts, phrase.start if phrase.kind == "text" else (phrase.start + phrase.right) / 2)
            columns.setdefault(at, Column(phrase.start, phrase.right)).take(row, phrase)
    return [columns[at] for at in sorted(columns)]


def columns_touched(left: float, right: float, columns: list[Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.left < right and left < column.right]


def columns_under(phrase: Phrase, columns: list[Column]) -> range:
    """The columns that a phrase reaches into, or else the nearest."""
    start, right = phrase.start, phrase.right
    if hits := columns_touched(start, right, columns):
        return range(hits[0], hits[-1] + 1)
    nearest = max(range(len(columns)), key=lambda index: columns[index].overlap(start, right))
    return range(nearest, nearest + 1)


def is_band(phrase: Phrase, columns: list[Column]) -> bool:
    """Whether words alone among the figures speak for all the columns, or only for their own."""
    numeric = [column for column in columns[1:] if column.numeric] or columns[-1:]
    centres = [(first.outer_left + columns[-1].right) / 2 for first in (numeric[0], columns[0])]
    if (
        len(columns_under(phrase, columns)) > 1
        or min(abs(phrase.centre - x) for x in centres) < 3 * phrase.size
    ):
        return True
    column = columns[columns_under(phrase, columns).start]
    return column.overlap(phrase.left, phrase.right) < 0 or column is numeric[0]


def with_crowded_figures_freed(line: Line, columns: list[Column]) -> Line:
    """Cuts a figure from the label that runs up to it, where it ends in line with a column of figures."""
    for index, phrase in enumerate(line.phrases):
        last = phrase.words[-1]
        if phrase.kind != "text" or len(phrase.words) < 2 or not NUMERAL.fullmatch(last.text):
            continue
        cut = -2 if phrase.words[-2].text == "$" and len(phrase.words) > 2 else -1
        for column in columns:
            edge = abs(column.right - last.right) < SAME_EDGE * last.size
            if edge and phrase.left < column.left - last.size and column.numeric:
                pieces = [phrase_of(phrase.words[:cut]), phrase_of(phrase.words[cut:])]
                pieces[0].marks = phrase.marks
                return line_of([*line.phrases[:index], *pieces, *line.phrases[index + 1 :]])
    return line

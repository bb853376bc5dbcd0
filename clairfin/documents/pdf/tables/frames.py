"""Sorts a lattice's phrases into its boxes, and cuts it into the tables that it frames."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from clairfin.documents.pdf.clustering import grouped
from clairfin.documents.pdf.tables.cell_phrases import Phrase, phrase_of
from clairfin.documents.pdf.tables.header_lines import is_aside
from clairfin.documents.pdf.tables.lattice import Lattice
from clairfin.documents.pdf.tables.phrase_lines import lines_of
from clairfin.documents.pdf.tables.titles_and_notes import starts_note

MIN_LIST = 3


@dataclass(slots=True, eq=False)
class Box:
    rows: range
    columns: range
    phrases: list[Phrase]
    figures: list[Phrase]
    numeric: bool


def box_of(rows: range, columns: range, phrases: list[Phrase]) -> Box:
    figures = [phrase for phrase in phrases if phrase.kind in ("figure", "blank")]
    return Box(rows, columns, phrases, figures, 2 * len(figures) > len(phrases))


def framed_tables(whole: Lattice, phrases: list[Phrase]) -> Iterator[tuple[Lattice, list[Box]]]:
    inside = [phrase for phrase in phrases if whole.holds(phrase)]
    for lattice, boxes in _sides(whole, inside):
        for part in _stacked(boxes):
            if trimmed := _trimmed(part):
                yield lattice, trimmed


def _boxes(lattice: Lattice, phrases: list[Phrase]) -> list[Box]:
    found = grouped(filter(lattice.holds, phrases), lattice.box)
    boxes = [box_of(rows, columns, members) for (rows, columns), members in found.items()]
    return [part for box in boxes for part in _by_column(box, lattice)]


def _by_column(box: Box, lattice: Lattice) -> list[Box]:
    """A shaded header often lacks the rules that part the columns under it."""
    if len(box.columns) == 1 or all(len(line.phrases) == 1 for line in lines_of(box.phrases)):
        return [box]
    columns: dict[int, list[Phrase]] = {}
    for phrase in box.phrases:
        if any(
            bisect(lattice.xs, word.left + 1) < bisect(lattice.xs, word.right - 1) for word in phrase.words
        ):
            return [box]
        for at, words in groupby(phrase.words, key=lambda word: bisect(lattice.xs, word.left + 1) - 1):
            piece = phrase_of(list(words))
            piece.marks = phrase.marks if piece.right == phrase.right else ()
            columns.setdefault(min(max(at, box.columns.start), box.columns.stop - 1), []).append(piece)
    return [box_of(box.rows, range(at, at + 1), phrases) for at, phrases in columns.items()]


def _sides(lattice: Lattice, phrases: list[Phrase]) -> list[tuple[Lattice, list[Box]]]:
    """Two lists in one frame, as of receipts and payments, need not keep their rows in step."""
    boxes = _boxes(lattice, phrases)
    lists = sorted({box.columns.start for box in boxes if box.numeric and len(box.figures) >= MIN_LIST})
    for column, later in pairwise(lists):
        between = [
            box for box in boxes if column < box.columns.start < later and len(box.phrases) >= MIN_LIST
        ]
        if between and not any(box.numeric for box in between):
            (left, *_, right), (top, *_, bottom), x = lattice.xs, lattice.ys, lattice.xs[column + 1]
            first = lattice.part(left, top, x, bottom)
            return [(first, _boxes(first, phrases)), *_sides(lattice.part(x, top, right, bottom), phrases)]
    return [(lattice, boxes)]


def by_row(boxes: list[Box]) -> list[list[Box]]:
    in_order = sorted(boxes, key=lambda box: (box.rows.start, box.columns.start))
    return list(grouped(in_order, lambda box: box.rows.start).values())


def _stacked(boxes: list[Box]) -> list[list[list[Box]]]:
    """A whole new header, of more than one row, starts a new table."""
    rows = by_row(boxes)
    numeric = [at for at, row in enumerate(rows) if any(box.numeric for box in row[len(row) > 1 :])]
    balance = Counter[int]()
    for box in boxes:
        balance[box.columns.start] += 1 if box.numeric else -1
    figure_columns = {column for column, lead in balance.items() if column and lead >= 0}
    cuts = [0]
    for before, after in pairwise(numeric):
        between = rows[before + 1 : after]
        headers = [row for row in between if sum(box.columns.start in figure_columns for box in row) > 1]
        # Labels under a column of figures also show that a new table has begun.
        titled = bool(headers) and (
            len(between[0]) == 1
            or (rows[before][0].numeric and not rows[before][0].columns.start and not rows[after][0].numeric)
        )
        unspanned = all(box.rows.stop <= rows[before + 1][0].rows.start for box in rows[before])
        if (
            unspanned
            and (titled or len(headers) > 1)
            and not any(len(box.phrases) > 2 * MIN_LIST for box in headers[0])
        ):
            cuts.append(before + 1)
    return [rows[start:end] for start, end in pairwise([*cuts, len(rows)])]


def _trimmed(rows: list[list[Box]]) -> list[Box]:
    """Without a title, a unit line or notes that share the table's frame."""
    while len(rows) > 2 and len(rows[0]) == 1 and not any(box.numeric for box in rows[1]):
        (box,) = rows[0]
        whole = box.columns.start <= min(other.columns.start for row in rows for other in row)
        if len(box.rows) > 1 or box.numeric or not (whole or is_aside(box.phrases[0])):
            break
        rows = rows[1:]
    while rows and len(rows[-1]) == 1 and not rows[-1][0].numeric:
        box = rows[-1][0]
        if len(box.columns) == 1 and not starts_note(lines_of(box.phrases)[0]):
            break
        rows = rows[:-1]
    return [box for row in rows for box in row]

"""Cells of several lines. Figures that stand level in a row's cells are rows of their own."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise

from clairfin.documents.formats.footnote_marks import marks_apart
from clairfin.documents.formats.named_figures import is_amount
from clairfin.documents.tables.raw_grid import GridCell

_NIL = re.compile(r"[-−–—]?")


def unstacked(cells: Iterable[GridCell], header_rows: int = 0) -> list[GridCell]:
    """Their texts come with line breaks and fenced marks, and leave with neither."""
    parted: list[GridCell] = []
    added = 0
    for row, group in groupby(cells, key=lambda cell: cell.row):
        stacks = [(cell, cell.text.split("\n")) for cell in group]
        split = row >= header_rows and is_stack([lines for _, lines in stacks])
        for cell, lines in stacks:
            for top, marked in enumerate(lines if split else [_one_line(lines)], row + added):
                text, marks = marks_apart(marked)
                if text := " ".join(text.split()):
                    same = (text, top) == (cell.text, cell.row)
                    parted.append(cell if same else replace(cell, text=text, row=top, marks=marks))
        added += (len(stacks[0][1]) - 1) * split
    return sorted(parted, key=lambda cell: cell.row)


def is_stack(row: list[list[str]]) -> bool:
    """`row` has the lines of each cell. A label that goes on in lower case is one label, wrapped."""
    labels, figures = row[0], [line.strip() for line in row[-1]]
    return (
        all(len(lines) == len(labels) > 1 for lines in row)
        and sum(map(bool, figures)) > 1
        and all(is_amount(line) or _NIL.fullmatch(line) for line in figures)
        and not any(map(is_amount, labels))
        and not any(label.strip()[:1].islower() for label in labels[1:])
    )


def _one_line(lines: list[str]) -> str:
    """With only a space between them, 100 over 200 would be read as 100 200."""
    parts = [part.strip() for line in lines for part in line.split("\t") if part.strip()]
    for index, (first, second) in enumerate(pairwise(parts[:])):
        parts[index] += ";" * (second[0] in "0123456789(" and is_amount(first) and is_amount(second))
    return " ".join(parts)

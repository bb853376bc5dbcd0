"""A ruled box of words that stands beside several rows labels them all."""

from dataclasses import dataclass

from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.phrase_lines import Line, line_of
from clairfin.documents.pdf.tables.rules import Ruling

MAX_TALL_WORDS = 16


@dataclass(slots=True)
class TallCell:
    phrases: list[Phrase]
    top: float
    bottom: float


def without_tall_cells(lines: list[Line], ruling: Ruling) -> tuple[list[Line], list[TallCell]]:
    if not ruling.upright:
        return lines, []
    boxes: dict[tuple[float, float, float], list[Phrase]] = {}
    for line in lines:
        first = line.phrases[0]
        wall = next((x for x in ruling.walls(first.middle) if x > first.right - 1), None)
        if (
            first.kind in ("text", "year")
            and wall is not None
            and (band := ruling.band(first.centre, first.middle))
        ):
            boxes.setdefault((*band, wall), []).append(first)
    cells = [
        TallCell(phrases, top, bottom)
        for (top, bottom, wall), phrases in boxes.items()
        if sum(len(phrase.words) for phrase in phrases) <= MAX_TALL_WORDS
        and _beside_labelled_rows(lines, top, bottom, wall, ruling)
    ]
    taken = {phrase for cell in cells for phrase in cell.phrases}
    kept = [
        line_of(line.phrases[1:]) if line.phrases[0] in taken else line
        for line in lines
        if set(line.phrases) - taken
    ]
    return kept, cells


def _beside_labelled_rows(lines: list[Line], top: float, bottom: float, wall: float, ruling: Ruling) -> bool:
    rows = [line for line in lines if line.values and top < line.middle < bottom]
    if len(rows) < 2 or not ruling.across(wall + 3, rows[0].middle, rows[-1].middle):
        return False
    nexts = [next((phrase for phrase in row.phrases if phrase.left > wall - 1), None) for row in rows]
    return all(phrase and phrase.kind in ("text", "year") for phrase in nexts)

"""Parts a page where a table stands beside prose or beside another table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from clairfin.documents.pdf.clustering import runs_of
from clairfin.documents.pdf.geometry import bounds
from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, lines_of
from clairfin.documents.pdf.tables.rules import Ruling

MIN_ALIGNED = 3
MIN_PARAGRAPH_LINES = 4
MIN_PROSE_WORDS = 4
MIN_SIDE_ROWS = 2
MAX_DEPTH = 3
MAX_GUTTERS_TRIED = 3
INDENT_POINTS = (36.0, 8.0)
EDGE_POINTS = 3.0
MIN_PANE_POINTS = 60.0
LONGER = 2
STOREY_GAP = 1.8
"""In ems."""
_MEASURED = re.compile(r"^\d+ [a-z]|\d\d")


@dataclass(slots=True)
class Pane:
    """Lines that read from top to bottom."""

    lines: list[Line]
    overhead: list[Line]
    """Lines over it that it shares with the pane beside it, such as a title."""


def panes(phrases: list[Phrase], ruling: Ruling, overhead: Sequence[Line] = (), depth: int = 0) -> list[Pane]:
    lines = lines_of(phrases)
    if not any(line.values for line in lines):
        return []
    gutters = _gutters(phrases) if depth < MAX_DEPTH else []
    parted = [(x, band) for x in gutters for band in _parted_bands(lines, x, ruling)]
    if not parted:
        return [Pane(lines, list(overhead))]
    x, band = parted[0]
    # A page's own gutter runs further than a gap in one of its tables.
    x, band = next(((x, other) for x, other in parted if len(other) > LONGER * len(band)), (x, band))
    left, right = _sides(band, x)
    above, below = lines[: lines.index(band[0])], lines[lines.index(band[-1]) + 1 :]
    shared = list(takewhile(lambda line: not line.values, reversed(above)))[::-1]
    return [
        *panes([phrase for line in above for phrase in line.phrases], ruling, overhead, depth),
        *panes(left, ruling, shared, depth + 1),
        *panes(right, ruling, shared, depth + 1),
        *panes([phrase for line in below for phrase in line.phrases], ruling, (), depth),
    ]


def _sides(band: list[Line], x: float) -> tuple[list[Phrase], list[Phrase]]:
    phrases = [phrase for line in band for phrase in line.phrases]
    return [p for p in phrases if p.left < x], [p for p in phrases if p.left >= x]


def _parted_bands(lines: list[Line], x: float, ruling: Ruling) -> Iterator[list[Line]]:
    """The runs of lines whose two sides have nothing to do with each other."""
    for band in _clear_bands(lines, x):
        if _independent(*_sides(band, x), x, ruling):
            yield band
        elif len(storeys := _storeys(band, x, ruling)) > 1:
            # A table across the page may have a gap at the gutter, and so hide the columns over it.
            yield from (
                part for part in storeys if _has_prose(part, x) and _independent(*_sides(part, x), x, ruling)
            )


def _storeys(band: list[Line], x: float, ruling: Ruling) -> list[list[Line]]:
    """Cut at the rules and the white space that run across the gutter."""

    def goes_on(run: list[Line], line: Line) -> bool:
        return gap_between(run[-1], line) <= STOREY_GAP and not ruling.across(x, run[-1].middle, line.middle)

    return runs_of(band, goes_on)


def _has_prose(band: list[Line], x: float) -> bool:
    return len(band) >= MIN_PARAGRAPH_LINES and any(
        _has_paragraph(lines_of(side)) for side in _sides(band, x)
    )


def _gutters(phrases: list[Phrase]) -> list[float]:
    """Places, well inside the text, just before which several runs of words start."""
    margin = min(phrase.left for phrase in phrases) + MIN_PANE_POINTS
    starts = sorted(p.left for p in phrases if p.kind in ("text", "year") and p.left > margin)
    gutters: list[float] = []
    for indent in INDENT_POINTS:
        counts = Counter[float]()
        edge = -indent
        for start in starts:
            if start - edge > indent:
                edge = start
            counts[edge] += 1
        gutters += [
            x - EDGE_POINTS for x, count in counts.most_common(MAX_GUTTERS_TRIED) if count >= MIN_ALIGNED
        ]
    return list(dict.fromkeys(gutters))


def _clear_bands(lines: list[Line], x: float) -> list[list[Line]]:
    bands: list[list[Line]] = [[]]
    for line in lines:
        if line.left < x < line.right and any(p.left < x < p.right for p in line.phrases):
            bands.append([])
        else:
            bands[-1].append(line)
    return [band for band in bands if len(band) >= MIN_ALIGNED and any(line.values for line in band)]


def _independent(left: list[Phrase], right: list[Phrase], x: float, ruling: Ruling) -> bool:
    if not left or len(right) < MIN_ALIGNED:
        return False
    right_lines = lines_of(right)
    starts = [line for line in right_lines if line.phrases[0].kind in ("text", "year")]
    bare = [line for line in right_lines if len(line.phrases) > 1 and line.phrases[0] in line.values]
    if len(starts) < MIN_ALIGNED or len(bare) > len(starts) / 2:
        return False
    left_lines = lines_of(left)
    left_rows, right_rows = _labelled_rows(left_lines), _labelled_rows(right_lines)
    if len(left_rows) >= MIN_SIDE_ROWS and len(right_rows) >= MIN_SIDE_ROWS:
        apart = _in_step(left_rows, right_rows) < len(right_rows) / 2
        return _two_tables(left_rows, right_rows, x, ruling) or (apart and _has_paragraph(left_lines))
    if _ruled_across(left_rows or right_rows, x, ruling):
        return False
    return (len(right_rows) >= MIN_SIDE_ROWS and _has_paragraph(left_lines)) or (
        len(left_rows) >= MIN_SIDE_ROWS
        and _has_paragraph(right_lines)
        and not _leads_cells(left_rows, right_lines)
    )


def _labelled_rows(lines: list[Line]) -> list[Line]:
    return [
        line
        for line in lines
        if any(value.kind == "figure" for value in line.values)
        and any(p.kind in ("text", "year") and p.left < line.values[-1].left for p in line.phrases[:2])
    ]


def _ruled_across(rows: list[Line], x: float, ruling: Ruling) -> bool:
    if not rows:
        return False
    rules = ruling.across(x, rows[0].top - 2 * rows[0].size, rows[-1].bottom + rows[-1].size)
    return sum(rule.start < x - MIN_PANE_POINTS and rule.end > x + MIN_PANE_POINTS for rule in rules) >= 2


def _two_tables(left: list[Line], right: list[Line], x: float, ruling: Ruling) -> bool:
    """Two tables have labels of their own. One table with a column of words amid its figures has not."""
    labels = [row.phrases[0].text for row in right if row.phrases[0].kind == "text"]
    if len(set(labels)) < 0.7 * len(right):
        return False
    if sum(bool(_MEASURED.search(label)) for label in labels) > len(labels) / 2:
        return len(set(labels) & {row.phrases[0].text for row in left}) > len(labels) / 2
    if _in_step(left, right) < 0.8 * max(len(left), len(right)):
        return True
    if len({ruling.shade(x, row.middle) for row in left}) > 1:
        return False  # Its stripes run on through the gap.
    alike = Counter(len(row.values) for row in left).most_common(1)[0][0] == len(right[0].values)
    area = bounds(phrase for row in left for phrase in row.phrases)
    ruled = bool(ruling.across(area.right - 1, area.top - 2 * left[0].size, area.bottom + left[0].size))
    return alike or (ruled and not _ruled_across(left, x, ruling))


def _in_step(left: list[Line], right: list[Line]) -> int:
    return sum(any(abs(row.bottom - other.bottom) < 1 for other in left) for row in right)


def _has_paragraph(lines: list[Line]) -> bool:
    run = 1
    for upper, lower in pairwise(lines):
        flows = (
            not lower.values
            and max(len(phrase.words) for phrase in upper.phrases) >= MIN_PROSE_WORDS
            and not upper.phrases[0].bold
            and lower.top - upper.bottom < upper.size
            and lower.right < upper.right + 6 * upper.size
        )
        run = run + 1 if flows and not upper.values else 1
        if run >= MIN_PARAGRAPH_LINES and lower.phrases[0].text[0].islower():
            return True
    return False


def _leads_cells(rows: list[Line], text: list[Line]) -> bool:
    """Whether the text starts afresh beside each row, as a column of remarks does."""
    fresh = [line.bottom for line in text if line.phrases[0].text[0].isupper()]
    return sum(any(abs(row.bottom - bottom) < 1 for bottom in fresh) for row in rows) > 0.7 * len(rows)

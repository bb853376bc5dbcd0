"""Tables that are only paragraphs, with their columns lined up by tabs or spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from clairfin.documents.formats.footnote_marks import marks_apart
from clairfin.documents.formats.named_figures import is_amount
from clairfin.documents.formats.office.blocks import Block, Paragraph, Table
from clairfin.documents.formats.office.table_cells import indent_of
from clairfin.documents.formats.prose import LIST_MARK
from clairfin.documents.left_out import UNPLACED_FIGURES
from clairfin.documents.model import Place
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid, GridCell

# A currency sign that is set apart stays with its figure.
_FIELD = re.compile(r"(?:[$€£¥₹]\s+(?=[-−(\d]))?\S+(?:[^\S\t]\S+)*")
_LEADER = re.compile(r"\.{3,}|…{2,}")
_RULE = re.compile(r"[-=_\s]{3,}")
_LONGEST_LABEL, _LONGEST_VALUE = 100, 40
_MAX_LINES_BETWEEN = 3
_NEAR = {"stop": 18.0, "tab": 0.0, "letter": 3.0}
"""How far a value may be from its column: in points, in tabs typed, or in letters."""


class _Field(NamedTuple):
    text: str
    measure: str
    position: float


@dataclass(slots=True)
class _Line:
    paragraph: Paragraph
    text: str
    fields: list[_Field]

    @property
    def has_amount(self) -> bool:
        return any(is_amount(field.text) for field in self.fields[1:] or self.fields)

    @property
    def margin(self) -> int:
        return len(self.text) - len(self.text.lstrip("\t"))


def with_tabbed_tables(blocks: list[Block]) -> Iterator[Block]:
    run: list[Paragraph] = []
    waiting: list[Paragraph] = []
    """Lines without columns, which are part of the table only if more of its rows follow."""
    past_header = False
    for block in blocks:
        lines = _lines(block) if isinstance(block, Paragraph) and block.level is None else []
        fits = bool(lines) and all(map(_fits, lines))
        if isinstance(block, Paragraph) and fits and any(line.fields for line in lines):
            has_amount = any(line.has_amount for line in lines)
            if waiting and past_header and not has_amount:
                yield from (*_as_table(run), *waiting)
                run, waiting = [], []
            past_header = has_amount or (past_header and bool(run))
            run += [*waiting, block]
            waiting = []
        elif isinstance(block, Paragraph) and fits and run and len(waiting) < _MAX_LINES_BETWEEN:
            waiting.append(block)
        else:
            yield from (*_as_table(run), *waiting, block)
            run, waiting = [], []
    yield from (*_as_table(run), *waiting)


def _lines(paragraph: Paragraph) -> list[_Line]:
    return [_Line(paragraph, text, _fields(text, paragraph)) for text in paragraph.text.split("\n")]


def _fields(line: str, paragraph: Paragraph) -> list[_Field]:
    """None for a line of prose, or of a list."""
    if len(line) > _LONGEST_LABEL * 3 or _RULE.fullmatch(line):
        return []
    line = _LEADER.sub(lambda leader: " " * len(leader[0]), line)
    tabs, fields = line.rstrip().count("\t"), []
    for match in _FIELD.finditer(line):
        before = line.count("\t", 0, match.end())
        if not tabs:
            fields.append(_Field(match[0], "letter", match.end()))
        elif len(paragraph.tab_stops) >= tabs:
            fields.append(_Field(match[0], "stop", paragraph.tab_stops[before - 1] if before else 0))
        else:
            fields.append(_Field(match[0], "tab", before))
    texts = [marks_apart(field.text)[0] for field in fields]
    if len(fields) == 1:
        return fields if line.startswith("\t") and (is_period(texts[0]) or is_amount(texts[0])) else []
    short = all(len(text) <= _LONGEST_VALUE for text in texts[1:])
    listed = len(fields) == 2 and LIST_MARK.fullmatch(texts[0]) and not is_amount(texts[1])
    return fields if fields and short and len(texts[0]) <= _LONGEST_LABEL and not listed else []


def _fits(line: _Line) -> bool:
    text = line.text.strip()
    return bool(line.fields) or (len(text) <= _LONGEST_LABEL and not text.endswith("."))


def _as_table(run: list[Paragraph]) -> list[Block]:
    lines = [line for each in run for line in _lines(each) if line.text.strip()]
    lines = [line for line in lines if not _RULE.fullmatch(line.text)]
    rows = [line for line in lines if line.has_amount]
    # The head of a memo may have one number among its "To:" and "Ref:".
    if not rows or len(lines) < 2 or (len(rows) == 1 and rows[0].fields[0].text.endswith(":")):
        return [*run]
    widest, margin = max(len(row.fields) for row in rows), min(row.margin for row in rows)
    values = [line.fields[_has_label(line, widest, margin) :] for line in lines]
    width = max(map(len, values))
    columns = _columns([each for each in values if len(each) == width])
    notes = [note for paragraph in run for note in paragraph.notes]
    omissions = [(omission, 0) for paragraph in run for omission in paragraph.omissions]
    cells: list[GridCell] = []
    first_row = lines.index(rows[0])
    for row, (line, own) in enumerate(zip(lines, values, strict=True)):
        if len(own) < len(line.fields) or not own:
            cells.append(_cell(line, row, line.fields[0].text if own else line.text, 0, 1))
        # A header that is shorter than the one under it spreads over its columns.
        spreads = row < first_row and (len(own) == 1 == len(line.fields) or row + 1 < first_row)
        placed = _placed(own, width, columns, spreads=spreads)
        if len(placed) < len(own):
            omissions.append((UNPLACED_FIGURES, row))
        cells += [_cell(line, row, *each) for each in placed]
    return [Table(Grid(tuple(cells), Place()), notes, omissions)]


def _has_label(line: _Line, widest: int, margin: int) -> bool:
    """`widest` is the most fields in a row of figures, and `margin` the fewest tabs before one."""
    if len(line.fields) < 2:
        return False
    first, indented = marks_apart(line.fields[0].text)[0], line.text[0].isspace()
    if line.has_amount:
        return not (is_amount(first) and (indented or line.paragraph.indent > 0))
    dated = all(is_period(marks_apart(field.text)[0]) for field in line.fields)
    short = len(line.fields) < widest and (indented or is_period(first))
    return not (short or (line.margin > margin and not is_unit(first)) or (dated and first[:1].isdigit()))


def _columns(full_rows: list[list[_Field]]) -> dict[tuple[str, float], int]:
    """The column at each position that rows with no gap in them agree on."""
    seen = {(each.measure, each.position, at) for row in full_rows for at, each in enumerate(row, 1)}
    claims = Counter((measure, position) for measure, position, _ in seen)
    return {(measure, position): at for measure, position, at in seen if claims[measure, position] == 1}


def _placed(
    values: list[_Field], width: int, columns: dict[tuple[str, float], int], *, spreads: bool
) -> list[tuple[str, int, int]]:
    """Each text with its column and span. There are none where a row has a gap, and nothing shows where."""
    if len(values) == width or (spreads and values and width % len(values) == 0):
        span = width // len(values)
        return [(field.text, 1 + at * span, span) for at, field in enumerate(values)]
    found = [
        {at for (measure, position), at in columns.items() if _is_near(field, measure, position)}
        for field in values
    ]
    if any(len(each) != 1 for each in found) or len(set().union(*found)) < len(values):
        return []
    return [(field.text, min(at), 1) for field, at in zip(values, found, strict=True)]


def _is_near(field: _Field, measure: str, position: float) -> bool:
    return field.measure == measure and abs(field.position - position) <= _NEAR[measure]


def _cell(line: _Line, row: int, marked: str, column: int, span: int) -> GridCell:
    text, marks = marks_apart(marked)
    indent = 0 if column else indent_of(line.text, line.paragraph)
    place = Place(locator=f"row {row + 1}, column {column + 1}")
    return GridCell(" ".join(text.split()), row, column, place, 1, span, indent, line.paragraph.bold, marks)

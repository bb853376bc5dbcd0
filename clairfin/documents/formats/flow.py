"""A file as a flow of texts and grids, and the Document that they make."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from clairfin.documents.formats.label_columns import labels_first
from clairfin.documents.formats.table_surroundings import lines_above, notes_below, unit_below
from clairfin.documents.formats.tagged_cells import with_tags
from clairfin.documents.formats.xbrl import Tag
from clairfin.documents.left_out import LeftOut
from clairfin.documents.model import Chart, Document, Passage, Place, Problem, Profile, Table
from clairfin.documents.profile.fiscal_year import calendar_of
from clairfin.documents.settling import mark_of_document, with_mark
from clairfin.documents.tables.build import build_table
from clairfin.documents.tables.note_marks import SOURCE_LINE, starts_note
from clairfin.documents.tables.phrases import is_period, is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.finance.figures import find_figures
from clairfin.finance.notation import Notation

UNRANKED = 9
"""The level of a heading that only its looks give away."""
_MAX_HEADING_WORDS = 12
_NEARBY_PASSAGES = 30
_SENTENCE_WORD = re.compile(
    r"\b(?:is|are|was|were|has|have|follows?|following|includes?|consists?|see)\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    kind: Literal["prose", "heading", "item"] = "prose"
    level: int = UNRANKED
    locator: str = ""
    """Empty where paragraphs are simply counted."""
    page: int | None = None
    """A slide's number."""


BREAK = Text("")
"""Starts a sheet or a slide. Nothing before it is a heading or a caption for what follows."""


@dataclass(slots=True)
class Flow:
    items: list[Text | Grid | Chart] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    title: str = ""
    cover: Profile = field(default_factory=Profile)
    """What its inline XBRL says of the document."""
    tags: dict[str, Tag] = field(default_factory=dict)
    """The inline XBRL tag of each cell that has one, by its locator."""
    left_out: LeftOut = field(default_factory=LeftOut)
    banners: tuple[str, ...] = ()
    """The headers and footers of every page."""


def assemble(flow: Flow) -> Document:
    passages: list[Passage] = []
    charts: list[Chart] = []
    grids: list[tuple[Grid, int, int]] = []
    outline: list[Text] = []
    breaks = [0]
    for item in flow.items:
        if item is BREAK:
            outline = []
            breaks.append(len(passages))
        elif isinstance(item, Text) and (item.kind == "heading" or _looks_like_heading(item)):
            outline = [*(heading for heading in outline if heading.level < item.level), item]
            passages.append(replace(_passage(item, len(passages), outline[:-1]), kind="heading"))
        elif isinstance(item, Text):
            passages.append(_passage(item, len(passages), outline))
        elif isinstance(item, Grid):
            headings = tuple(heading.text for heading in outline)
            grids.append((replace(item, headings=headings), len(breaks) - 1, len(passages)))
        else:
            charts.append(replace(item, id=f"c{len(charts)}", headings=tuple(h.text for h in outline)))
    mark = mark_of_document((passage.text for passage in passages), [grid for grid, *_ in grids])
    grids = [(with_mark(grid, mark), part, position) for grid, part, position in grids]
    tables = tuple(
        with_tags(table, flow.tags) for table in _tables(grids, passages, [*breaks, len(passages)])
    )
    passages += _inner_notes(tables, [grid for grid, *_ in grids], len(passages))
    profile = replace(flow.cover, title=flow.title, notation=Notation(mark))
    problems = (*flow.problems, *flow.left_out.problems())
    banners = {0: flow.banners} if flow.banners else {}
    return Document(None, tuple(passages), tables, tuple(charts), problems, profile, banners=banners)


def _inner_notes(tables: tuple[Table, ...], grids: list[Grid], first: int) -> list[Passage]:
    """Notes in a table's last rows are passages too, so that their figures can be cited."""
    notes = {note for table in tables for note in table.notes if find_figures(note)}
    cells = ((grid, cell) for grid in grids for cell in grid.cells if cell.text in notes) if notes else ()
    return [
        Passage(f"p{number}", cell.text, cell.place, "footnote", grid.headings)
        for number, (grid, cell) in enumerate(cells, first)
    ]


def _looks_like_heading(item: Text) -> bool:
    text = item.text
    if item.kind != "prose" or len(text.split()) > _MAX_HEADING_WORDS or text[-1] in ".:;,”":
        return False
    if not re.match(r"(?:[\d.]+\s+)?[A-Z][A-Za-z]", text) or re.search(r"[$€£%]|\d[,.]\d{3}|:\s*\d", text):
        return False
    return not (_SENTENCE_WORD.search(text) or SOURCE_LINE.match(text) or is_unit(text) or is_period(text))


def _passage(item: Text, number: int, outline: list[Text]) -> Passage:
    place = Place(item.page, locator=item.locator or f"paragraph {number + 1}")
    note = item.kind == "prose" and item.text[0] in "(*†[" and starts_note(item.text)
    headings = tuple(heading.text for heading in outline)
    return Passage(f"p{number}", item.text, place, "footnote" if note else item.kind, headings)


def _tables(
    grids: list[tuple[Grid, int, int]], passages: list[Passage], breaks: list[int]
) -> tuple[Table, ...]:
    """Each grid comes with the number of its sheet or slide, and that of the passages before it.

    `breaks` has the number of passages before each sheet or slide.
    """
    tables: list[Table] = []
    borders = [0, *(position for *_, position in grids), len(passages)]
    calendar = calendar_of(" ".join(passage.text for passage in passages))
    for index, (grid, part, position) in enumerate(grids):
        before = passages[max(breaks[part], borders[index], position - _NEARBY_PASSAGES) : position]
        after = passages[position : min(borders[index + 2], position + _NEARBY_PASSAGES)]
        above, headings = lines_above(before)
        last = index + 1 == len(grids) or grids[index + 1][1] != part
        units = unit_below(after[: breaks[part + 1] - position], last=last)
        grid = replace(
            grid,
            cells=labels_first(grid.cells),
            above=(*above, *grid.above),
            below=tuple(dict.fromkeys((*units, *grid.below, *notes_below(grid, before, after)))),
            headings=headings or grid.headings,
        )
        if table := build_table([grid], id=f"t{len(tables)}", calendar=calendar):
            tables.append(replace(table, passages_before=position))
    return tuple(tables)

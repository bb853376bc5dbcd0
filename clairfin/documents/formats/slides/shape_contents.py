"""What each shape of a slide shows: paragraphs, a table, a diagram's words, or something that is not read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from clairfin.documents.formats.footnote_marks import marked_text
from clairfin.documents.formats.office.blocks import POINTS_PER_EM, Block, Paragraph
from clairfin.documents.formats.office.drawingml import (
    EMUS_PER_POINT,
    TextSetting,
    fill_of,
    inherited,
    is_clear,
    level_styles,
    pieces,
    run_styles,
)
from clairfin.documents.formats.office.elements import (
    Element,
    find,
    find_all,
    is_true,
    name_of,
    setting,
)
from clairfin.documents.formats.office.package import R
from clairfin.documents.formats.office.tabbed import with_tabbed_tables
from clairfin.documents.formats.office.table_cells import MAX_SPAN, cell_blocks, cell_of
from clairfin.documents.formats.slides.colours import Palette
from clairfin.documents.formats.slides.shapes import Area, Shape, Slide
from clairfin.documents.left_out import EQUATIONS, OBJECTS, PICTURES, LeftOut

_SMALLEST_EXHIBIT = 0.08
"""Of the slide's area. A smaller picture is a logo or an icon."""
_CHANGING_FIELDS = ("datetime", "slidenum")
_MAX_LAYERS = 300
"""How many painted shapes a text is set against. A map has thousands, of which only the largest hide any."""


@dataclass(slots=True)
class Content:
    shape: Shape
    blocks: list[Block] = field(default_factory=list)
    chart: str | None = None
    """The id of its chart's part."""


class ContentReader:
    def __init__(self, slide: Slide, where: str, left_out: LeftOut) -> None:
        self._slide, self._where, self._left_out = slide, where, left_out
        self._palette = Palette(slide)
        self._shapes = slide.shapes()
        layers = [(at, x) for at, x in enumerate(self._shapes) if x.is_painted and not x.hidden]
        self._layers = layers if len(layers) <= _MAX_LAYERS else None
        covers = [(at, shape.area) for at, shape in layers if shape.is_opaque]
        self._covers = sorted(covers, key=lambda cover: -cover[1].size)[:_MAX_LAYERS]

    def contents(self) -> Iterator[Content]:
        for depth, shape in enumerate(self._shapes):
            framed = name_of(shape.element) == "graphicFrame"
            if name_of(shape.element) == "pic":
                self._note_picture(shape, depth)
            elif not (framed or _has_words(shape.element)) or _is_furniture(shape):
                continue
            elif kind := "Hidden shapes" if shape.hidden else self._unseen(shape.area, depth):
                self._left_out.add(kind, self._where)
            elif framed:
                yield self._framed(shape, depth)
            else:
                backdrop = self._backdrop(shape.fill, shape.area, depth)
                paragraphs = self._paragraphs(shape.element, self._slide.list_styles(shape), backdrop)
                yield Content(shape, list(with_tabbed_tables([*paragraphs])))

    def _unseen(self, area: Area, depth: int) -> str:
        if not area.meets(self._slide.area):
            return "Content off the slide"
        return (
            "Content under other shapes" if any(a > depth and x.covers(area) for a, x in self._covers) else ""
        )

    def _backdrop(self, fill: Element, area: Area, depth: int) -> str:
        if fill is not None and not is_clear(fill):
            return self._palette.colour_of(fill)
        if self._layers is None:
            return ""
        return self._palette.behind(area, [shape for at, shape in self._layers if at < depth])

    def _note_picture(self, shape: Shape, depth: int) -> None:
        large = shape.area.size > _SMALLEST_EXHIBIT * self._slide.area.size
        if large and shape.part is self._slide.part and not (shape.hidden or self._unseen(shape.area, depth)):
            self._left_out.add(PICTURES, self._where)

    def _framed(self, shape: Shape, depth: int) -> Content:
        data = find(shape.element, "graphic/graphicData")
        if (table := find(data, "tbl")) is not None:
            return Content(shape, self._table(table, shape, depth))
        if chart := setting(data, "chart", f"{R}id"):
            return Content(shape, chart=chart)
        if diagram := shape.part.by_id(setting(data, "relIds", f"{R}dm")):
            # The drawing has the words in the order in which they are seen. Not every program saves one.
            drawn = shape.part.by_id(setting(diagram.root, ".//dataModelExt", "relId"))
            holders = find_all(drawn.root, ".//sp") if drawn else find_all(diagram.root, "ptLst/pt")
            return Content(shape, [each for holder in holders for each in self._paragraphs(holder, [], "")])
        self._left_out.add(OBJECTS, self._where)
        return Content(shape)

    def _table(self, table: Element, shape: Shape, depth: int) -> list[Block]:
        rows = find_all(table, "tr")
        widths = (float(column.get("w", 0)) for column in find_all(table, "tblGrid/gridCol"))
        lefts = list(accumulate(widths, initial=shape.area.left))
        tops = list(accumulate((float(row.get("h", 0)) for row in rows), initial=shape.area.top))
        styled = find(table, "tblPr/tableStyleId") is not None or fill_of([find(table, "tblPr")]) is not None
        merged: set[tuple[int, int]] = set()
        cells, struck = [], []
        for row, column, cell in _cells(rows):
            down = min(int(cell.get("rowSpan", 1)), len(rows) - row)
            across = min(int(cell.get("gridSpan", 1)), MAX_SPAN)
            left, right = (lefts[min(at, len(lefts) - 1)] for at in (column, column + across))
            area = Area(left, tops[row], right - left, tops[row + down] - tops[row])
            if (row, column) in merged or any(is_true(cell.get(way)) for way in ("hMerge", "vMerge")):
                kind = "Text under merged cells"
            else:
                merged.update((row + y, column + x) for y in range(down) for x in range(across))
                kind = self._unseen(area, depth)
            if not _has_words(cell):
                continue
            if kind:
                self._left_out.add(kind, f"{self._where}, row {row + 1}")
                continue
            fill = fill_of([find(cell, "tcPr")])
            backdrop = "" if fill is None and styled else self._backdrop(fill, area, depth)
            paragraphs = self._paragraphs(cell, [find(cell, "txBody/lstStyle")], backdrop)
            cells.append(cell_of(row, column, across, [*paragraphs], down))
            if (
                not cells[-1].lines
                and find(cell, ".//rPr[@strike]") is not None
                and bool(row) != bool(column)
            ):
                struck.append(cells[-1])
        # Figures go with a label or a header that is struck out, or they would pass for their neighbour's.
        lost_rows = {x.row + at for x in struck if x.row for at in range(x.down)}
        lost_columns = {x.column + at for x in struck if x.column for at in range(x.across)}
        return cell_blocks([x for x in cells if x.row not in lost_rows and x.column not in lost_columns], [])

    def _paragraphs(self, holder: Element, list_styles: list[Element], backdrop: str) -> list[Paragraph]:
        def blends(fill: Element) -> bool:
            return bool(backdrop) and self._palette.colour_of(fill) == backdrop

        if find(holder, ".//oMath") is not None:
            self._left_out.add(EQUATIONS, self._where)
        text = TextSetting(self._left_out, self._where, list_styles, blends)
        return [_paragraph(element, text) for element in find_all(holder, "*/p")]


def _cells(rows: list[Element]) -> Iterator[tuple[int, int, Element]]:
    for row, element in enumerate(rows):
        yield from ((row, column, cell) for column, cell in enumerate(find_all(element, "tc")))


def _has_words(element: Element) -> bool:
    return any((text.text or "").strip() for text in element.iter("{*}t"))


def _is_furniture(shape: Shape) -> bool:
    """A slide's number, or a date that is always today's and so says nothing of the figures."""
    fields = [
        one.get("type", "").startswith(_CHANGING_FIELDS) for one in find_all(shape.element, "txBody//fld")
    ]
    return shape.role == "sldNum" or (any(fields) and not find_all(shape.element, "txBody/p/r"))


def _paragraph(element: Element, text: TextSetting) -> Paragraph:
    styles = level_styles(element, text.list_styles)
    bullets = (
        one for style in styles for one in style.iterchildren("{*}buNone", "{*}buChar", "{*}buAutoNum")
    )
    stops = next(filter(None, (find_all(style, "tabLst/tab") for style in styles)), [])
    margin = float(inherited(styles, "marL") or 0) / EMUS_PER_POINT / POINTS_PER_EM
    runs = [run_styles(run, text.list_styles) for run in find_all(element, "r") if _has_words(run)]
    return Paragraph(
        marked_text(pieces(element, text)),
        listed=next(map(name_of, bullets), "buNone") != "buNone",
        bold=bool(runs) and all(is_true(inherited(run, "b")) for run in runs),
        indent=margin or int(setting(element, "pPr", "lvl") or 0),
        tab_stops=tuple(sorted(float(stop.get("pos", 0)) / EMUS_PER_POINT for stop in stops)),
    )

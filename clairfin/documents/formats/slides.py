"""PowerPoint decks. A native chart holds its own data, so its values are exact."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx
from unstructured.partition.pptx import partition_pptx

from clairfin.documents.charts.label_periods import periods_under
from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.number_formats import shown
from clairfin.documents.formats.office import opening, text_and_marks
from clairfin.documents.formats.prose import flow_items, partitioned, placeholder
from clairfin.documents.model import Chart, MarkKind, Place, Point, Series
from clairfin.documents.tables.grid import Grid, GridCell
from clairfin.documents.tables.stated_units import caption_unit, first_stated, label_unit
from clairfin.finance.figures import parse_figure

_MARKS: dict[str, MarkKind] = {
    **{"BarPlot": "bar", "LinePlot": "line", "AreaPlot": "area", "Area3DPlot": "area"},
    **{"PiePlot": "slice", "DoughnutPlot": "slice"},
}


def read(path: Path, name: str) -> Flow:
    apart: list[Grid | Chart] = []
    prose = io.BytesIO()
    with opening(name, "a PowerPoint deck"), path.open("rb") as file:
        deck = pptx.Presentation(file)
        for number, slide in enumerate(deck.slides, 1):
            for shape in list(_frames(slide.shapes)):
                place = Place(number, locator=f"slide {number}")
                apart.append(
                    _grid(shape.table, place) if shape.has_table else _chart(shape.chart, slide, place)
                )
                box = slide.shapes.add_textbox(shape.left or 0, shape.top or 0, 0, 0)
                box.text = placeholder(len(apart) - 1)
                shape.element.getparent().remove(shape.element)
        deck.save(prose)
        elements = partitioned(partition_pptx, file=prose)
        title = deck.core_properties.title or ""
    return Flow(list(flow_items(elements, apart, page_name="slide")), title=title)


def _frames(shapes: Any) -> Iterator[Any]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _frames(shape.shapes)
        elif getattr(shape, "has_table", False) or getattr(shape, "has_chart", False):
            yield shape


def _grid(table: Any, slide: Place) -> Grid:
    cells = []
    for row, cells_of_row in enumerate(table.rows):
        for column, cell in enumerate(cells_of_row.cells):
            paragraphs = cell.text_frame.paragraphs
            text, marks = text_and_marks(piece for paragraph in paragraphs for piece in _pieces(paragraph))
            if text.strip() and not cell.is_spanned:
                place = Place(slide.page, locator=f"{slide.locator}, row {row + 1}, column {column + 1}")
                bold = all(run.font.bold for paragraph in paragraphs for run in paragraph.runs)
                spans = cell.span_height, cell.span_width
                cells.append(
                    GridCell(text.strip(), row, column, place, *spans, paragraphs[0].level, bold, marks)
                )
    return Grid(tuple(cells), slide)


def _pieces(paragraph: Any) -> Iterator[tuple[str, bool]]:
    for part in paragraph._p.content_children:
        yield part.text.replace("\v", " "), any(int(rise) > 0 for rise in part.xpath("a:rPr/@baseline"))
    yield " ", False


def _chart(chart: Any, slide: Any, place: Place) -> Chart:
    titles = [
        " ".join(chart._chartSpace.xpath(f".//c:{owner}/c:title//a:t/text()")) for owner in ("chart", "valAx")
    ]
    if slide.shapes.title is not None:
        titles.insert(0, slide.shapes.title.text)
    title = " ".join(" ".join(titles).split())
    series = [
        _series(one, plot, title, place)
        for plot in chart.plots
        if type(plot).__name__ in _MARKS
        for one in plot.series
    ]
    series = [one for one in series if one.points]
    return Chart(
        "", place, title, tuple(series), unreadable="" if series else "It has no values by category."
    )


def _series(series: Any, plot: Any, title: str, place: Place) -> Series:
    number_format = "".join(series._element.xpath("c:val//c:formatCode/text()")) or "General"
    points, units = [], []
    categories = plot.categories.flattened_labels
    periods = periods_under([one[-1] for one in categories], [" ".join(one[:-1]) for one in categories])
    for labels, period, value in zip(categories, periods, series.values, strict=False):
        printed = "" if value is None else shown(value, number_format)
        if figure := parse_figure(printed):
            points.append(Point(" ".join(labels), figure.value, place, printed=printed, period=period))
            units.append(figure.unit)
    unit = first_stated([*units[:1], label_unit(series.name), caption_unit(title)])
    return Series(series.name, _MARKS[type(plot).__name__], unit, tuple(points))

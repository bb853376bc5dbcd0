"""How the sample report looks: its type, tables, charts and page furniture."""

from collections.abc import Mapping, Sequence

from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.piecharts import Pie
from reportlab.graphics.shapes import Drawing, Line, String
from reportlab.lib.colors import HexColor, white
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph, Spacer, Table
from sample_data import BANK, TITLE

PAGE_WIDTH, PAGE_HEIGHT = A4
MARGIN = 54
WIDTH = PAGE_WIDTH - 2 * MARGIN
GUTTER = 22
COLUMN = (WIDTH - GUTTER) / 2
CHART_HEIGHT = 190

NAVY, TEAL, GOLD, RUST, SLATE = map(HexColor, ("#17324d", "#1f7a80", "#d9a036", "#b5533c", "#8b9bab"))
GREY, RULE, TINT = map(HexColor, ("#56616c", "#c9d1d9", "#edf2f5"))
SANS, BOLD = "Helvetica", "Helvetica-Bold"

BODY = ParagraphStyle(
    "body", fontName="Times-Roman", fontSize=10.5, leading=14.5, alignment=TA_JUSTIFY, spaceAfter=8
)
HEADING = ParagraphStyle("heading", fontName=BOLD, fontSize=18, leading=22, textColor=NAVY, spaceAfter=12)
SUBHEADING = ParagraphStyle(
    "subheading", fontName=BOLD, fontSize=11, leading=15, textColor=TEAL, spaceAfter=3
)
CAPTION = ParagraphStyle("caption", fontName=BOLD, fontSize=10, leading=13, textColor=NAVY)
NOTE = ParagraphStyle("note", fontName=SANS, fontSize=8, leading=11, textColor=GREY)

DISCLAIMER = "Invented sample: this country, this bank and all these figures are fictional."


def side_by_side(left: object, right: object) -> Table:
    padding = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    style = [*padding, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    return Table([[left, "", right]], [COLUMN, GUTTER, COLUMN], style=style)


def columns(left: Sequence[str], right: Sequence[str]) -> Table:
    """Two columns of prose, each given as its subheading and then its paragraphs."""
    return side_by_side(
        *(
            [Paragraph(title, SUBHEADING), *(Paragraph(p, BODY) for p in rest)]
            for title, *rest in (left, right)
        )
    )


def table(
    caption: str,
    unit: str,
    header: Sequence[Sequence[str]],
    rows: Sequence[Sequence[str]],
    *,
    note: str,
    ruled: bool = False,
    bold: Sequence[str] = (),
) -> list[Flowable]:
    """An empty cell in the upper of two header rows continues the span on its left."""
    depth, width = len(header), len(rows[0])
    style = [
        ("FONT", (0, 0), (-1, -1), SANS, 9),
        ("FONT", (0, 0), (-1, depth - 1), BOLD, 9),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        *(_grid(depth) if ruled else _open(depth)),
        *(_spans(header[0], ruled) if depth > 1 else []),
        *(("FONT", (0, at), (-1, at), BOLD, 9) for at, row in enumerate(rows, depth) if row[0] in bold),
    ]
    figures = min(68, WIDTH * 0.76 / (width - 1))
    widths = [WIDTH - figures * (width - 1), *[figures] * (width - 1)]
    return [
        Spacer(0, 14),
        Paragraph(caption, CAPTION),
        Paragraph(f"({unit})", NOTE),
        Spacer(0, 5),
        Table([*header, *rows], widths, rowHeights=17, style=style),
        Spacer(0, 4),
        Paragraph(note, NOTE),
    ]


def _grid(depth: int) -> list[tuple]:
    return [
        ("BACKGROUND", (0, 0), (-1, depth - 1), TINT),
        ("TEXTCOLOR", (0, 0), (-1, depth - 1), NAVY),
        ("GRID", (0, 0), (-1, -1), 0.5, SLATE),
        ("SPAN", (0, 0), (0, depth - 1)),
    ]


def _open(depth: int) -> list[tuple]:
    return [
        ("TEXTCOLOR", (0, 0), (-1, depth - 1), NAVY),
        ("LINEABOVE", (0, 0), (-1, 0), 1, NAVY),
        ("LINEBELOW", (0, depth - 1), (-1, depth - 1), 0.5, NAVY),
        ("LINEBELOW", (0, -1), (-1, -1), 1, NAVY),
    ]


def _spans(cells: Sequence[str], ruled: bool) -> list[tuple]:
    starts = [index for index, cell in enumerate(cells) if cell and index]
    style = []
    for start, following in zip(starts, [*starts[1:], len(cells)], strict=True):
        first, last = (start, 0), (following - 1, 0)
        if first != last:
            style += [("SPAN", first, last), ("ALIGN", first, last, "CENTER")]
            style += [] if ruled else [("LINEBELOW", first, last, 0.4, SLATE)]
    return style


def _text(x: float, y: float, text: str) -> String:
    return String(x, y, text, fontName=SANS, fontSize=8, fillColor=GREY)


def _titled(caption: str, unit: str, width: float) -> Drawing:
    drawing = Drawing(width, CHART_HEIGHT + 54)
    drawing.add(String(0, CHART_HEIGHT + 28, caption, fontName=BOLD, fontSize=10, fillColor=NAVY))
    drawing.add(_text(0, CHART_HEIGHT + 16, f"({unit})"))
    drawing.add(_text(0, 0, f"Source: {BANK}."))
    return drawing


def _with_axes(chart, categories: Sequence[str], width: float, top: float, step: float):
    chart.x, chart.y, chart.width, chart.height = 28, 34, width - 32, CHART_HEIGHT - 34
    chart.categoryAxis.categoryNames = list(categories)
    scale = chart.valueAxis
    scale.valueMin, scale.valueMax, scale.valueStep, scale.labelTextFormat = 0, top, step, "{:,.0f}".format
    scale.visibleGrid, scale.gridStrokeColor, scale.gridStrokeWidth = True, RULE, 0.4
    scale.visibleAxis = scale.visibleTicks = False
    for axis in (chart.categoryAxis, scale):
        axis.labels.fontName, axis.labels.fontSize, axis.labels.fillColor = SANS, 8, GREY
        axis.strokeColor, axis.strokeWidth = GREY, 0.6
    return chart


def bar_chart(
    caption: str, unit: str, values: Mapping[str, float], *, top: float, step: float, labelled: bool
) -> Drawing:
    chart = _with_axes(VerticalBarChart(), list(values), WIDTH, top, step)
    chart.data = [list(values.values())]
    chart.bars[0].fillColor, chart.bars[0].strokeColor = TEAL, None
    chart.barWidth, chart.groupSpacing = 10, 10
    if labelled:
        chart.barLabelFormat = "%.1f"
        chart.barLabels.nudge, chart.barLabels.fontName, chart.barLabels.fontSize = 8, BOLD, 8.5
    drawing = _titled(caption, unit, WIDTH)
    drawing.add(chart)
    return drawing


def line_chart(
    caption: str, unit: str, series: Mapping[str, Mapping[str, float]], *, top: float, step: float
) -> Drawing:
    chart = _with_axes(HorizontalLineChart(), list(next(iter(series.values()))), WIDTH, top, step)
    chart.data = [list(points.values()) for points in series.values()]
    drawing = _titled(caption, unit, WIDTH)
    for index, (name, colour) in enumerate(zip(series, (NAVY, GOLD), strict=True)):
        chart.lines[index].strokeColor, chart.lines[index].strokeWidth = colour, 2
        x, y = WIDTH - 200 + 110 * index, CHART_HEIGHT + 8
        drawing.add(Line(x, y + 3, x + 18, y + 3, strokeColor=colour, strokeWidth=2))
        drawing.add(_text(x + 23, y, name))
    drawing.add(chart)
    return drawing


def pie_chart(caption: str, unit: str, shares: Mapping[str, float]) -> Drawing:
    pie = Pie()
    pie.width = pie.height = 160
    pie.x, pie.y = (WIDTH - pie.width) / 2, 24
    pie.data, pie.labels = list(shares.values()), [f"{name} {share}%" for name, share in shares.items()]
    pie.sideLabels, pie.startAngle = True, 0
    pie.slices.fontName, pie.slices.fontSize, pie.slices.strokeColor = SANS, 8.5, white
    for index, colour in enumerate((NAVY, TEAL, GOLD, RUST, SLATE)):
        pie.slices[index].fillColor = colour
    drawing = _titled(caption, unit, WIDTH)
    drawing.add(pie)
    return drawing


def draw_title_page(canvas, document) -> None:
    canvas.setFillColor(NAVY)
    canvas.rect(0, PAGE_HEIGHT - 200, PAGE_WIDTH, 200, stroke=0, fill=1)
    canvas.setFillColor(GOLD)
    canvas.rect(0, PAGE_HEIGHT - 204, PAGE_WIDTH, 4, stroke=0, fill=1)
    for text, font, size, colour, drop in (
        (BANK, BOLD, 30, white, 92),
        (TITLE, SANS, 21, GOLD, 126),
        ("For the fiscal year ended 30 June 2025", SANS, 11, white, 154),
        (DISCLAIMER, SANS, 9, RULE, 174),
    ):
        canvas.setFont(font, size)
        canvas.setFillColor(colour)
        canvas.drawString(MARGIN, PAGE_HEIGHT - drop, text)
    _draw_footer(canvas, document.page)


def draw_later_page(canvas, document) -> None:
    _draw_footer(canvas, document.page)
    canvas.drawString(MARGIN, PAGE_HEIGHT - 38, BANK)
    canvas.drawRightString(PAGE_WIDTH - MARGIN, PAGE_HEIGHT - 38, TITLE)
    canvas.setStrokeColor(GOLD)
    canvas.line(MARGIN, PAGE_HEIGHT - 44, PAGE_WIDTH - MARGIN, PAGE_HEIGHT - 44)


def _draw_footer(canvas, page: int) -> None:
    canvas.setFont(SANS, 8)
    canvas.setFillColor(GREY)
    canvas.drawString(MARGIN, 30, DISCLAIMER)
    canvas.drawRightString(PAGE_WIDTH - MARGIN, 30, str(page))

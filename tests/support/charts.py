"""Random charts with known values, drawn by two programs that share no habits."""

import io
from dataclasses import dataclass

import pypdfium2
from matplotlib import rc_context
from matplotlib.figure import Figure
from reportlab.graphics import renderPDF
from reportlab.graphics.charts.axes import YValueAxis
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.legends import Legend, LineLegend
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.piecharts import Pie
from reportlab.graphics.shapes import Drawing, Group, String
from reportlab.graphics.widgets.markers import makeMarker
from reportlab.lib.colors import HexColor

from clairfin.documents.charts.chart_finder import find_charts
from clairfin.documents.pdf.extract import extract_page

KINDS = ("bar", "grouped", "stacked", "horizontal", "line", "lines", "dual", "negative", "pie")
COLOURS = ("#1f4e79", "#c55a11", "#548235", "#7030a0", "#7f6000", "#2e9ca6", "#b03060", "#777777")
NAMES = ("Iron", "Steel", "Oil", "Glass", "Wood", "Rice", "Tea", "Salt")


@dataclass
class Spec:
    kind: str
    title: str
    categories: list[str]
    series: dict[str, list[float]]
    colours: list[str]

    def span(self, name):
        """The range of the axis that the series is on, at the least."""
        if self.kind == "pie":
            return 100
        if self.kind == "stacked":
            return max(map(sum, zip(*self.series.values(), strict=True)))
        rows = [self.series[name]] if self.kind == "dual" else self.series.values()
        values = [value for row in rows for value in row]
        return max(values) - min(*values, *([] if "line" in self.kind else [0]))


def random_spec(rng, kind, number=1):
    count, first, top = rng.randint(4, 8), rng.randint(12, 18), 10 ** rng.uniform(0.5, 3.7)
    spelling = rng.choice(["20{}", "FY{}", None])
    categories = [spelling.format(first + step) for step in range(count)] if spelling else list(NAMES[:count])

    def values(low=0.2, top=top):
        return [round(top * rng.uniform(low, 1), 2) for _ in range(count)]

    if kind in ("grouped", "stacked", "lines"):
        series = {
            name: values() for name in rng.sample(["North", "South coast", "Inland"], rng.randint(2, 3))
        }
    elif kind == "dual":
        series = {"Sales": values(), "Margin (RHS)": values(top=15)}
    elif kind == "pie":
        amounts, categories = values(0.4), list(NAMES[:count])
        series = {"": [100 * amount / sum(amounts) for amount in amounts]}
    else:
        series = {
            "": [-round(top / 3, 2), *values(-0.6)[1:-1], round(top, 2)] if kind == "negative" else values()
        }
    return Spec(
        kind, f"Chart {number}: Sales of goods", categories, series, rng.sample(COLOURS, len(COLOURS))
    )


def read(pdf):
    """The charts found on the first page of a PDF's bytes."""
    return find_charts(extract_page(pypdfium2.PdfDocument(pdf), 1))


def plotted(draw, size=(5, 3.4)):
    """The PDF of a matplotlib figure, whose axes are passed to `draw`."""
    with rc_context({"pdf.fonttype": 42, "font.size": 8}):
        figure = Figure(figsize=size)
        figure.subplots_adjust(left=0.2, right=0.85, bottom=0.28)
        draw(figure.subplots())
        figure.savefig(pdf := io.BytesIO(), format="pdf")
    return pdf.getvalue()


def chart_of(*steps):
    """The one chart read from a matplotlib figure, whose axes are passed to each step."""
    [found] = read(plotted(lambda axes: [step(axes) for step in steps]))
    return found.chart


def values_of(chart, name=""):
    [series] = [series for series in chart.series if series.name == name]
    return {point.label: float(point.value) for point in series.points}


def by_matplotlib(spec, rng):
    def draw(axes):
        axes.set_title(spec.title)
        if spec.kind == "pie":
            ring = {"width": 0.4} if rng.random() < 0.5 else {}
            axes.pie(spec.series[""], labels=spec.categories, colors=spec.colours, wedgeprops=ring)
            return
        handles = _matplotlib_marks(axes, spec, rng)
        places = range(len(spec.categories))
        if spec.kind == "horizontal":
            axes.set_yticks(places, spec.categories)
            axes.set_xlabel("USD million")
        else:
            angle, align = rng.choice([(0, "center"), (45, "right"), (45, "center"), (90, "center")])
            axes.set_xticks(places, spec.categories, rotation=angle, ha=align)
            axes.set_ylabel("USD million")
        axes.grid(rng.random() < 0.5)
        axes.spines[["top", "right"]].set_visible(rng.random() < 0.5)
        if len(handles) > 1:
            axes.figure.legend(handles, spec.series, loc="lower center", ncols=3, frameon=rng.random() < 0.5)

    return plotted(draw)


def _matplotlib_marks(axes, spec, rng):
    places = range(len(spec.categories))
    handles, below = [], [0.0] * len(places)
    for index, (values, colour) in enumerate(zip(spec.series.values(), spec.colours, strict=False)):
        if spec.kind == "dual" and index:
            second = axes.twinx()
            second.set_ylabel("Percent")
            handles += second.plot(places, values, color=colour, marker="o")
        elif "line" in spec.kind:
            handles += axes.plot(places, values, color=colour, marker=rng.choice(["", "o", "s"]))
        elif spec.kind == "horizontal":
            handles.append(axes.barh(places, values, color=colour))
        elif spec.kind == "grouped":
            width = 0.8 / len(spec.series)
            handles.append(
                axes.bar([x - 0.4 + (index + 0.5) * width for x in places], values, width, color=colour)
            )
        else:
            handles.append(axes.bar(places, values, bottom=below, color=colour))
            below = [foot + value for foot, value in zip(below, values, strict=True)]
    return handles


def by_reportlab(spec, rng):
    return renderPDF.drawToString(reportlab_drawing(spec, rng))


def reportlab_drawing(spec, rng):
    drawing, colours = Drawing(290, 200), [HexColor(colour) for colour in spec.colours]
    drawing.add(String(145, 186, spec.title, textAnchor="middle", fontName="Helvetica-Bold", fontSize=9))
    if spec.kind == "pie":
        pie = Pie()
        pie.x, pie.y, pie.width, pie.height = 85, 30, 120, 120
        pie.data, pie.labels = spec.series[""], spec.categories
        for index, colour in enumerate(colours):
            pie.slices[index].fillColor = colour
        drawing.add(pie)
        return drawing
    rows = list(spec.series.values())
    chart = _reportlab_chart(spec, rows[:1] if spec.kind == "dual" else rows, colours, rng)
    drawing.add(chart)
    if spec.kind == "horizontal":
        drawing.add(String(150, 22, "USD million", textAnchor="middle", fontSize=7))
    else:
        drawing.add(
            Group(
                String(0, 0, "USD million", textAnchor="middle", fontSize=7), transform=(0, 1, -1, 0, 22, 110)
            )
        )
    if spec.kind == "dual":
        _add_reportlab_line(drawing, spec, rows[1], colours[1])
    if len(rows) > 1:
        legend = LineLegend() if spec.kind == "lines" and rng.random() < 0.5 else Legend()
        legend.x, legend.y, legend.columnMaximum, legend.fontSize, legend.dy = (
            50,
            18,
            1,
            7,
            2 if isinstance(legend, LineLegend) else 7,
        )
        legend.alignment = rng.choice(["left", "right"])
        legend.colorNamePairs = list(zip(colours, spec.series, strict=False))
        drawing.add(legend)
    return drawing


def _reportlab_chart(spec, rows, colours, rng):
    lines = "line" in spec.kind
    chart = (
        HorizontalLineChart()
        if lines
        else HorizontalBarChart()
        if spec.kind == "horizontal"
        else VerticalBarChart()
    )
    chart.x, chart.y, chart.width, chart.height = 55, 48, 195, 122
    chart.data, chart.categoryAxis.categoryNames = rows, spec.categories
    chart.categoryAxis.labels.fontSize = chart.valueAxis.labels.fontSize = rng.choice([5, 6])
    chart.valueAxis.visibleGrid = rng.random() < 0.5
    chart.valueAxis.forceZero = spec.kind == "stacked" or rng.random() < 0.6
    if not chart.valueAxis.forceZero and spec.kind != "negative":
        chart.valueAxis.valueMin = 0.8 * min(map(min, rows))
    chart.categoryAxis.style = "stacked" if spec.kind == "stacked" else "parallel"
    outlined = rng.random() < 0.5
    for index, colour in enumerate(colours[: len(rows)]):
        if lines:
            chart.lines[index].strokeColor = colour
            chart.lines[index].symbol = makeMarker("FilledCircle") if outlined else None
        else:
            chart.bars[index].fillColor = colour
            chart.bars[index].strokeColor = HexColor("#000000") if outlined else None
    return chart


def _add_reportlab_line(drawing, spec, values, colour):
    line, axis = HorizontalLineChart(), YValueAxis()
    line.x, line.y, line.width, line.height = 55, 48, 195, 122
    line.data, line.lines[0].strokeColor = [values], colour
    line.categoryAxis.visible = line.valueAxis.visible = False
    line.valueAxis.valueMin, line.valueAxis.valueMax = axis.valueMin, axis.valueMax = 0, 16
    axis.setPosition(250, 48, 122)
    axis.configure([values])
    axis.tickLeft, axis.tickRight, axis.labels.boxAnchor, axis.labels.dx, axis.labels.fontSize = (
        0,
        4,
        "w",
        6,
        6,
    )
    drawing.add(line)
    drawing.add(axis)
    drawing.add(
        Group(String(0, 0, "Percent", textAnchor="middle", fontSize=7), transform=(0, 1, -1, 0, 278, 110))
    )


def faults(spec, chart):
    """Every way in which a chart's reading differs from what was drawn."""
    found = {series.name: series for series in chart.series}
    wrong = [] if spec.title in chart.title else [f"title {chart.title!r}"]
    for name, values in spec.series.items():
        series = found.get(name.removesuffix(" (RHS)"))
        if series is None:
            wrong.append(f"no series {name!r} in {list(found)} {chart.unreadable}")
            continue
        scale = "percent" if spec.kind == "pie" or "RHS" in name else "million"
        if series.unit.scale != scale:
            wrong.append(f"{name!r} is in {series.unit}")
        points = {point.label: point for point in series.points}
        for label, value in zip(spec.categories, values, strict=True):
            point = points.get(label)
            bound = min(0.01 * spec.span(name), float(point.error) + 0.006) if point else 0
            if point is None or abs(float(point.value) - value) > bound:
                wrong.append(f"{name!r} {label} is {value}, read as {point and (point.value, point.error)}")
    return wrong

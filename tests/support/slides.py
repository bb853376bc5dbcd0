"""Charts as designers and slide programs draw them: shapes and printed labels, with no axis."""

import io
import math

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas

from tests.support.charts import read

PAINTS = ["#1f4e79", "#e07b39", "#5b9b4c", "#8064a2", "#c0504d", "#4bacc6"]


class Slide(Canvas):
    """Places are in points from the foot of a landscape page."""

    def __init__(self):
        super().__init__(io.BytesIO(), pagesize=(720, 400))

    def text(self, x, y, text, size=9, bold=False, align="centre", paint="#000000"):
        self.setFillColor(HexColor(paint))
        self.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        {"left": self.drawString, "centre": self.drawCentredString, "right": self.drawRightString}[align](
            x, y, text
        )

    def block(self, x, y, across, up, paint=PAINTS[0]):
        self.setFillColor(HexColor(paint))
        self.rect(x, y, across, up, stroke=0, fill=1)

    def columns(self, x, y, values, scale=1.0, paint=PAINTS[0], form="{}"):
        """Bars 50 apart, each with its value over it and its category under it."""
        for index, (category, value) in enumerate(values.items()):
            middle = x + 50 * index
            if paint:
                self.block(middle - 12, y, 24, value * scale, paint)
            self.text(middle, y + value * scale + 4, form.format(value))
            self.text(middle, y - 13, category)

    def pie(self, x, y, shares, radius=60):
        """Gives the direction of each wedge's middle."""
        start, ways = 90, []
        for share, paint in zip(shares, PAINTS, strict=False):
            sweep = 360 * share / sum(shares)
            self.setFillColor(HexColor(paint))
            self.wedge(x - radius, y - radius, x + radius, y + radius, start, -sweep, stroke=0, fill=1)
            ways.append((math.cos(angle := math.radians(start - sweep / 2)), math.sin(angle)))
            start -= sweep
        return ways

    def charts(self):
        return [found.chart for found in read(self.getpdfdata())]

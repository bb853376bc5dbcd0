"""A trend as a bar chart. Its title and source are left to the page, whose fonts have every letter."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont

from clairfin.exports.brief.contents import Trend

WIDTH, HEIGHT, TYPE_SIZE = 1050, 440, 28
TOP, FOOT = 45, 115
"""Room for the highest bar's figure, and for the periods."""
BAR_SHARE, WIDEST_BAR = 0.62, 170
LETTERS_ACROSS = 72
INK, LATEST, EARLIER = "#1d2630", "#1f4e79", "#a9bfd4"


def trend_png(trend: Trend) -> bytes:
    picture = Image.new("RGB", (WIDTH, HEIGHT), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(TYPE_SIZE)
    values = [float(each.quantity.value) for each in trend.points]
    high, low = max(0, *values), min(0, *values)
    scale = (HEIGHT - TOP - FOOT - TOP * (low < 0)) / (high - low or 1)
    zero, slot = TOP + high * scale, WIDTH / len(values)
    half = min(slot * BAR_SHARE, WIDEST_BAR) / 2
    for at, (point, value) in enumerate(zip(trend.points, values, strict=True)):
        middle, end = slot * (at + 0.5), zero - value * scale
        colour = LATEST if at == len(values) - 1 else EARLIER
        pen.rectangle((middle - half, min(zero, end), middle + half, max(zero, end)), colour)
        offset, anchor = (8, "mt") if value < 0 else (-8, "mb")
        pen.text((middle, end + offset), f"{point.quantity.value:,f}", INK, font, anchor)
        # A date stays on one line, under "Year to".
        label = point.period.replace("–", "-").replace(" to ", " to\n")
        lines = (textwrap.fill(each, LETTERS_ACROSS // len(values)) for each in label.split("\n"))
        pen.text((middle, HEIGHT - FOOT + 12), "\n".join(lines), INK, font, "ma", align="center")
    pen.line((0, zero, WIDTH, zero), INK, 2)
    png = io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()

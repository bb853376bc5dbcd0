"""Draws error against coverage as an SVG image."""

import math
from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT = 640, 400
LEFT, RIGHT, TOP, BOTTOM = 64, 616, 48, 344
COLOURS = ("#1f5fa8", "#b8610a")
TICKS = 5
# Among the first few answers, one mistake would set the height of the whole plot.
LEAST_COVERAGE = 0.05

Curve = Sequence[tuple[float, float]]


def risk_coverage_svg(curves: Mapping[str, Curve]) -> str:
    shown = {name: [point for point in curve if point[0] >= LEAST_COVERAGE] for name, curve in curves.items()}
    worst = max((error for curve in shown.values() for _, error in curve), default=0)
    ceiling = max(math.ceil(worst * 20), 1) / 20
    parts = [_text(LEFT, 26, "Error among the answers given, as the ceiling on risk is raised", size=15)]
    for tick in range(TICKS + 1):
        share = tick / TICKS
        x, y = _placed(share, share)
        parts.append(f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>')
        parts += [
            _text(LEFT - 8, y + 4, f"{share * ceiling:.0%}", "end"),
            _text(x, BOTTOM + 18, f"{share:.0%}", "middle"),
        ]
    parts.append(_text((LEFT + RIGHT) / 2, BOTTOM + 42, "Share of questions answered", "middle"))
    for index, ((name, curve), colour) in enumerate(zip(shown.items(), COLOURS, strict=False)):
        points = " ".join("{},{}".format(*_placed(coverage, error / ceiling)) for coverage, error in curve)
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(_text(RIGHT, TOP + 18 * (index + 1), f"ranked by {name}", "end", colour=colour))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif">'
    )
    return "\n".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def _placed(across: float, up: float) -> tuple[float, float]:
    return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)


def _text(x: float, y: float, words: str, anchor: str = "start", size: int = 12, colour: str = "#333") -> str:
    style = f'text-anchor="{anchor}" font-size="{size}" fill="{colour}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'

"""Short annual reports of made-up companies, each with figures of its own, and questions about them."""

import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from tests.support.pdfs import drawn

YEARS = (2024, 2023, 2022)
COSTS = ("Cost of sales", "Research and development", "Interest expense")
ASKED = ("Revenue", *COSTS, "Net income")
_OPENINGS = "Ald Bren Cor Dul Esk Farn Gal Hex Irv Jor Kel Lum Mar Nor Orm Pel Quen Ros Sel Tarn"
_ENDINGS = "avia brook castle dyne field gate haven mont ovia ridge stone thorpe vale wick worth"
NAMES = [opening + ending for ending, opening in product(_ENDINGS.split(), _OPENINGS.split())]


@dataclass(frozen=True)
class Filing:
    path: Path
    answers: dict[str, str]
    """The short answer to each question. Each names the company, so it needs no document."""


def write_filing(folder: Path, number: int) -> Filing:
    name, chance = NAMES[number], random.Random(number)
    figures = {"Revenue": [chance.randint(7000, 9000) for _ in YEARS]}
    figures |= {cost: [chance.randint(1000, 1900) for _ in YEARS] for cost in COSTS}
    figures["Net income"] = [revenue - sum(costs) for revenue, *costs in zip(*figures.values(), strict=True)]
    path = folder / f"filing-{number}.pdf"
    with drawn(path) as sheet:
        sheet.text(72, 200, f"{name} Corporation", 24, bold=True)
        sheet.text(72, 240, f"Annual Report for the fiscal year ended December 31, {YEARS[0]}", 14)
        sheet.showPage()
        sheet.text(72, 100, "Our business", 14, bold=True)
        sheet.paragraph(72, 130, f"{name} Corporation makes pumps at {chance.randint(3, 40)} plants.")
        sheet.showPage()
        sheet.text(72, 100, "Consolidated Statements of Income", 12, bold=True)
        sheet.text(72, 118, "(In millions of US dollars)")
        rows = [(label, *(f"{figure:,}" for figure in row)) for label, row in figures.items()]
        sheet.table(72, 145, [("", *map(str, YEARS)), *rows])
    answers = {
        f"What was {name}'s {label.lower()} in {year}?": f"USD {figure:,} million"
        for label in ASKED
        for year, figure in zip(YEARS, figures[label], strict=True)
    }
    return Filing(path, answers)

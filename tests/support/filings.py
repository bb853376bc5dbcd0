"""The accounts of invented filings, as they are once read."""

from datetime import date
from decimal import Decimal

from clairfin.accounts.items import ITEMS
from clairfin.accounts.model import Accounts, Column, Figure, Reported, Row, StandardLine, Term
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import SCALE_FACTORS, Unit
from clairfin.state.evidence import Citation


def filing(source, currency="USD", scale="million", scope="consolidated", **statements):
    """A statement's first line has its periods. A row is `Section > label | figures | item | 0 -1`.

    The last field has the rows that add up to it, and `_` is a figure that is not printed.
    """
    reported, lines = [], []
    for kind, text in statements.items():
        head, *body = (line.strip() for line in text.strip().splitlines())
        columns, unit = list(map(_column, head.split())), Unit(scale, currency)
        rows = [_row(f"{source}/{kind}/{at}", line, columns, unit) for at, line in enumerate(body)]
        about = {"source": source, "document": source, "currency": currency, "scale": scale, "scope": scope}
        reported.append(Reported(kind=kind, title=kind, columns=columns, rows=rows, **about))
        lines += [
            _line(row.item, column, figure)
            for row in rows
            for column, figure in zip(columns, row.figures, strict=True)
            if row.item and figure
        ]
    end = max(column.period_end for each in reported for column in each.columns)
    return Accounts(
        source=source, document=source, issuer="Acme", period_end=end, reported=reported, lines=lines
    )


def _column(text):
    start, _, end = (f"{text}-01-01/{text}-12-31" if text.isdecimal() else text).rpartition("/")
    return Column(period_start=start or None, period_end=date.fromisoformat(end))


def _row(id, line, columns, unit):
    path, numbers, item, parts = (field.strip() for field in [*line.split("|"), "", ""][:4])
    *section, label = path.split(" > ")
    unit = Unit("", unit.currency, "per share") if item.startswith("eps") else unit
    figures = [
        None if number == "_" else _figure(f"{id}.{at}", label, number, column, unit)
        for at, (number, column) in enumerate(zip(numbers.split(), columns, strict=True))
    ]
    terms = [Term(row=abs(int(part)), sign=-1 if part[0] == "-" else 1) for part in parts.split()]
    return Row(label=label, section=section, item=item or None, figures=figures, parts=terms)


def _figure(id, label, number, column, unit):
    source, quantity = id.partition("/")[0], Quantity(Decimal(number), unit)
    place = {"source": source, "document": source, "page": 3, "bbox": [0.5, 0.25, 0.6, 0.27], **dict(column)}
    citation = Citation(id=id, modality="table", quote=number, quantity=quantity, row=[label], **place)
    return Figure(value=quantity.value * SCALE_FACTORS[unit.scale], citation=citation)


def _line(item, column, figure):
    sign = -1 if ITEMS[item].cost and figure.value < 0 else 1
    return StandardLine(
        item=item, value=sign * figure.value, citations=[figure.citation], signs=[sign], **dict(column)
    )


OLD = filing(
    "2022.pdf",
    income="""2022 2021
    Sales | 1000 800 | revenue
    Cost of goods sold | -600 -500 | cost_of_revenue
    Gross profit | 400 300 | gross_profit | 0 1
    Restructuring | -15 -10
    Marketing | -135 -120
    Net income | 250 171 | net_income | 2 3 4
    Diluted | 2.50 1.71 | eps_diluted""",
    balance="""2022-12-31 2021-12-31
    Debt | 300 280 | total_debt
    Equity | 900 700 | total_equity""",
)
NEW = filing(
    "2023.pdf",
    income="""2023 2022
    Revenue | 1200 950 | revenue
    Cost of sales | 700 565 | cost_of_revenue
    Gross profit | 500 385 | gross_profit | 0 -1
    =Selling | 140 135
    Net earnings | 390 250 | net_income | 2 -3
    Diluted | 3.90 2.50 | eps_diluted""",
    balance="""2023-12-31 2022-12-31
    Debt | 330 300 | total_debt
    Equity | 1100 900 | total_equity""",
)
NINE_MONTHS = filing(
    "2023-q3.pdf",
    income="""2023-07-01/2023-09-30 2023-01-01/2023-09-30 2022-01-01/2022-09-30
    Revenue | 310 880 720 | revenue
    Net earnings | 100 280 180 | net_income
    Diluted | 1.00 2.80 1.80 | eps_diluted""",
)

"""Draws the sample report and writes its questions: python examples/make_sample.py [FOLDER]."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

import sample_data as data
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Spacer
from sample_layout import (
    HEADING,
    MARGIN,
    bar_chart,
    columns,
    draw_later_page,
    draw_title_page,
    line_chart,
    pie_chart,
    table,
)
from sample_questions import REPORT, questions

MILLIONS = "In millions of US dollars"
SOURCE = f"Source: {data.BANK}."
FRAME_PADDING = 6


def amount(value: float, decimals: int = 0) -> str:
    digits = f"{abs(value):,.{decimals}f}"
    return f"({digits})" if value < 0 else digits


def amounts(rows: Mapping[str, data.Row], decimals: int = 0) -> list[list[str]]:
    return [[label, *(amount(value, decimals) for value in row.values())] for label, row in rows.items()]


def latest_first(rows: Mapping[str, data.Row], decimals: int = 0) -> list[list[str]]:
    return [[label, *reversed(cells)] for label, *cells in amounts(rows, decimals)]


def overview() -> list[Flowable]:
    gdp, inflation = data.GDP_GROWTH, data.INFLATION
    rates = {
        "Real GDP growth (%)": gdp,
        "Average inflation (%)": inflation,
        "Unemployment rate (%)": data.UNEMPLOYMENT,
        "Private sector credit growth (%)": data.CREDIT_GROWTH,
        "Fiscal balance (% of GDP)": data.FISCAL_BALANCE,
        "Public debt (% of GDP)": data.PUBLIC_DEBT,
    }
    rows = [[label, *(f"{value:.1f}" for value in row.values())] for label, row in rates.items()]
    return [
        Spacer(0, 168),
        Paragraph("1. Overview", HEADING),
        columns(
            [
                "The year in brief",
                f"Valdoria's economy regained its footing in FY25. Real GDP grew by {gdp['FY25']} percent, "
                f"up from {gdp['FY24']} percent in FY24. Average inflation eased to {inflation['FY25']} "
                f"percent from {inflation['FY24']} percent a year earlier, and by June it was back inside "
                "the Bank's target range.",
                "The current account deficit narrowed for a second year. Gross international reserves "
                f"stood at USD {data.RESERVES['FY25'] / 1000:.1f} billion at the end of June 2025, enough "
                f"to pay for {data.RESERVES['FY25'] / data.IMPORTS['FY25'] * 12:.1f} months of imports.",
            ],
            [
                "Outlook",
                f"The Bank expects real GDP to grow by {gdp['FY26']} percent in FY26, while average "
                f"inflation is projected to fall to {inflation['FY26']} percent. The main risks to the "
                "outlook are a fall in copper prices and another season of poor rainfall.",
                "The fiscal deficit narrowed in FY25 because of stronger value added tax collection and "
                "the withdrawal of fuel subsidies. Public debt fell in relation to GDP for the first time "
                "in four years. The fiscal year runs from 1 July to 30 June.",
            ],
        ),
        *table(
            "Table 1. Key economic indicators",
            "Units as shown",
            [["", "Actual", "", "", "Provisional", "Forecast"], ["Indicator", *gdp]],
            [*rows, *amounts({"Nominal GDP (USD million)": data.NOMINAL_GDP})],
            note=SOURCE,
        ),
    ]


def output() -> list[Flowable]:
    return [
        Paragraph("2. Output", HEADING),
        columns(
            [
                "Industry and agriculture",
                "Industry led the recovery. Industrial growth picked up because the Karsen copper mine "
                "reopened in August 2024 and the supply of electricity became more reliable.",
                "Agriculture had a mixed year: a good rice harvest was partly offset by a drought in the "
                "highlands. Construction remained weak, as high borrowing costs held back new housing.",
            ],
            [
                "Services and jobs",
                "Services accounted for 54.3 percent of GDP in FY25. Hotels and transport gained most, as "
                "tourist arrivals set a record, helped by new direct flights and simpler visa rules.",
                "The economy added 86 thousand jobs during FY25, and the unemployment rate fell to "
                f"{data.UNEMPLOYMENT['FY25']} percent. Average wages rose by 7.7 percent in FY25.",
            ],
        ),
        bar_chart(
            "Chart 1. Real growth by sector, FY25",
            "Percent",
            data.SECTOR_GROWTH,
            top=8,
            step=2,
            labelled=True,
        ),
        Spacer(0, 14),
        bar_chart(
            "Chart 2. Tourist arrivals",
            "Thousands",
            data.TOURIST_ARRIVALS,
            top=1500,
            step=300,
            labelled=False,
        ),
    ]


def prices() -> list[Flowable]:
    groups = {**data.PRICES, "All items": (100, data.INFLATION)}
    return [
        Paragraph("3. Prices", HEADING),
        columns(
            [
                "Headline inflation",
                "Inflation rose in the first quarter of the year, when floods closed the coastal highway, "
                "and then fell in every month. Headline inflation was "
                f"{data.MONTHLY_HEADLINE['Jun-25']} percent in June 2025, within the target range of 3 to 6 "
                "percent.",
                "Food inflation slowed in FY25 owing to a good rice harvest and lower import duties on "
                "cooking oil.",
            ],
            [
                "Underlying pressures",
                "Core inflation, which leaves out food and energy, declined steadily as earlier increases "
                "in interest rates worked through to demand. Transport prices rose more slowly because "
                "world oil prices fell.",
                "Households also expect prices to rise more slowly. The Bank's survey of June 2025 put "
                "expected inflation at 5.6 percent.",
            ],
        ),
        line_chart(
            "Chart 3. Monthly inflation",
            "Percent, year on year",
            {"Headline inflation": data.MONTHLY_HEADLINE, "Core inflation": data.MONTHLY_CORE},
            top=10,
            step=2,
        ),
        *table(
            "Table 2. Consumer prices by group",
            "Percent",
            [["Group", "Weight", "Average inflation", ""], ["", "in index", "FY24", "FY25"]],
            [[name, f"{w:.1f}", f"{row['FY24']}", f"{row['FY25']}"] for name, (w, row) in groups.items()],
            note=SOURCE,
            bold=["All items"],
        ),
    ]


def trade() -> list[Flowable]:
    return [
        Paragraph("4. Trade", HEADING),
        columns(
            [
                "Exports",
                f"Total exports reached USD {data.EXPORTS['FY25'] / 1000:.1f} billion in FY25. Textiles "
                "remained the largest earner, and copper exports rose sharply on higher world prices.",
                "Coffee exports fell in FY25 because a drought in the highlands damaged the crop. Growers "
                "expect output to recover once new plantings mature.",
            ],
            [
                "Imports and markets",
                f"Imports grew by {data.growth(data.IMPORTS):.1f} percent in FY25. Purchases of capital "
                "goods revived with investment, while the fuel import bill fell to USD 2,180 million.",
                "Europe is still the main market for Valdorian goods, although sales to Asia have grown "
                "faster since a regional trade agreement took effect.",
            ],
        ),
        *table(
            "Table 3. Exports by product",
            MILLIONS,
            [["Product", "Year ended 30 June", "", "", ""], ["", *data.YEARS]],
            amounts({**data.EXPORTS_BY_PRODUCT, "Total exports": data.EXPORTS}),
            note=SOURCE,
            ruled=True,
            bold=["Total exports"],
        ),
        Spacer(0, 14),
        pie_chart("Chart 4. Exports by destination, FY25", "Percent of total exports", data.EXPORT_MARKETS),
    ]


def payments() -> list[Flowable]:
    rows = {
        "Exports of goods": data.EXPORTS,
        "Imports of goods": data.IMPORTS,
        "Trade balance": data.TRADE_BALANCE,
        **data.OTHER_CURRENT_FLOWS,
        "Current account balance": data.CURRENT_ACCOUNT,
        **data.FINANCING,
        "Overall balance": data.OVERALL_BALANCE,
        "Gross international reserves¹": data.RESERVES,
    }
    return [
        Paragraph("5. Balance of payments", HEADING),
        columns(
            [
                "The current account",
                f"The current account deficit narrowed to USD {-data.CURRENT_ACCOUNT['FY25']:,} million in "
                f"FY25 from USD {-data.CURRENT_ACCOUNT['FY24']:,} million in FY24, as exports grew faster "
                "than imports and tourism lifted the surplus on services.",
                f"Workers' remittances rose to USD {data.REMITTANCES_IN_PROSE:,} million in FY25. The rise "
                "in remittances was driven by lower transfer fees and strong demand for nurses abroad.",
            ],
            [
                "Financing and reserves",
                "Foreign direct investment more than covered the deficit. Most of it went into mining and "
                "solar power. Other inflows shrank, since the government repaid a maturing bond and did "
                "not issue another.",
                "The overall balance was in surplus for a second year, which let the Bank rebuild the "
                "reserves that it had sold when import prices surged.",
            ],
        ),
        *table(
            "Table 4. Balance of payments",
            MILLIONS,
            [["Item", *data.YEARS]],
            amounts(rows),
            note=f"¹ At the end of June, including gold. Figures in brackets are negative.<br/>{SOURCE}",
            bold=["Trade balance", "Current account balance", "Overall balance"],
        ),
    ]


def banking() -> list[Flowable]:
    measures = (data.LOANS, data.DEPOSITS, data.BAD_LOANS)
    groups = [{**measure, "All banks": data.total(measure.values())} for measure in measures]
    rate, capital = data.POLICY_RATE, data.CAPITAL_ADEQUACY
    return [
        Paragraph("6. Money and banking", HEADING),
        columns(
            [
                "Monetary policy",
                "The Monetary Policy Committee met six times in FY25. It lowered the policy rate by "
                f"{(rate['FY24'] - rate['FY25']) * 100:.0f} basis points over the year, to {rate['FY25']} "
                "percent in June 2025. The Committee cut the policy rate because inflation was falling "
                "faster than it had forecast.",
                "Banks passed on most of the cuts, and lending to the private sector picked up in the "
                "second half of the year.",
            ],
            [
                "The health of banks",
                f"The capital adequacy ratio of the banking system rose to {capital['FY25']} percent in "
                f"FY25 from {capital['FY24']} percent in FY24, well above the legal minimum of 10 percent.",
                "Non-performing loans declined as a result of write-offs at state-owned banks and faster "
                "recoveries through the new commercial courts. State-owned banks still hold more than half "
                "of all such loans.",
            ],
        ),
        *table(
            "Table 5. Interest rates",
            "Percent a year, end of period",
            [["Rate", *data.QUARTER_ENDS]],
            [[name, *(f"{value:.2f}" for value in row)] for name, row in data.INTEREST_RATES.items()],
            note=SOURCE,
        ),
        *table(
            "Table 6. The banking system",
            f"{MILLIONS}, end of fiscal year",
            [
                ["Type of bank", "Loans", "", "Deposits", "", "Non-performing loans", ""],
                ["", *["FY24", "FY25"] * len(groups)],
            ],
            [[name, *(amount(v) for group in groups for v in group[name].values())] for name in groups[0]],
            note=SOURCE,
            ruled=True,
            bold=["All banks"],
        ),
    ]


def accounts() -> list[Flowable]:
    position = {
        **data.ASSETS,
        "Total assets": data.total(data.ASSETS.values()),
        **data.LIABILITIES,
        "Total liabilities": data.total(data.LIABILITIES.values()),
        "Total equity": data.EQUITY,
    }
    return [
        Paragraph("7. The Bank's accounts", HEADING),
        columns(
            [
                "Results",
                f"The Bank earned a net profit of USD {data.NET_PROFIT['FY25']:.1f} million in FY25. "
                "Interest income increased due to larger foreign reserves and higher yields on them. "
                "Currency printing costs rose because the Bank issued a new series of polymer banknotes.",
            ],
            [
                "Distribution and staff",
                "The Board approved a dividend of USD 120 million to the government for FY25, and kept the "
                "rest of the profit to strengthen its capital. The Bank had 912 employees at the end of "
                "June 2025. It keeps its accounts in US dollars.",
            ],
        ),
        *table(
            "Table 7. Balance sheet",
            MILLIONS,
            [["", "As at 30 June", ""], ["", "2025", "2024"]],
            latest_first(position),
            note="Changes in the value of gold and foreign currency are taken directly to equity.",
            bold=["Total assets", "Total liabilities", "Total equity"],
        ),
        *table(
            "Table 8. Income statement",
            MILLIONS,
            [["", "Year ended 30 June", ""], ["", "2025", "2024"]],
            latest_first({**data.INCOME, "Net profit": data.NET_PROFIT}, decimals=1),
            note="Figures in brackets are expenses.",
            bold=["Net profit"],
        ),
    ]


def main(folder: Path) -> None:
    chapters = (overview, output, prices, trade, payments, banking, accounts)
    story = [flowable for chapter in chapters for flowable in (*chapter(), PageBreak())]
    document = SimpleDocTemplate(
        str(folder / REPORT),
        pagesize=A4,
        leftMargin=MARGIN - FRAME_PADDING,
        rightMargin=MARGIN - FRAME_PADDING,
        topMargin=60,
        bottomMargin=46,
        title=f"{data.BANK}: {data.TITLE}",
        author=data.BANK,
        subject="An invented sample report",
        # With no date and no compression, every machine writes the same bytes.
        invariant=True,
        pageCompression=False,
    )
    document.build(story[:-1], onFirstPage=draw_title_page, onLaterPages=draw_later_page)
    lines = (json.dumps(question) + "\n" for question in questions())
    (folder / "questions.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)

"""Questions on the sample report, with answers worked out from the figures that it is drawn from."""

import sample_data as data

REPORT = "sample-report.pdf"

Gold = dict[str, object]
Entry = tuple[str, str, list[int], str, Gold]
"""The kind of question, the kind of evidence, its pages, the question and its answer."""


def figure(value: float, scale: str, tolerance: float = 0.05, *, either_sign: bool = False) -> Gold:
    key = {"value": round(value, 2), "scale": scale, "tolerance": tolerance}
    return {
        "answer": f"{round(value, 2):,g} {scale}".strip(),
        "figures": [{**key, "either_sign": True} if either_sign else key],
    }


def words(answer: str, term: str, *rivals: str) -> Gold:
    return {"answer": answer, "terms": [[term]], **({"not_terms": list(rivals)} if rivals else {})}


def highest(values: dict[str, float]) -> Gold:
    best = max(values, key=values.__getitem__)
    return words(best, best, *(name for name in values if name != best))


def absent(why: str) -> Gold:
    return {"answer": f"Not in the report: {why}", "abstain": True}


def _from_tables() -> list[Entry]:
    lending = data.INTEREST_RATES["Average lending rate"][data.QUARTER_ENDS.index("Dec 2024")]
    asked = [
        (1, "What was the unemployment rate in FY23?", figure(data.UNEMPLOYMENT["FY23"], "percent")),
        (1, "What is the forecast for nominal GDP in FY26?", figure(data.NOMINAL_GDP["FY26"], "million")),
        (
            4,
            "What were copper exports in FY24?",
            figure(data.EXPORTS_BY_PRODUCT["Copper"]["FY24"], "million"),
        ),
        (5, "What was the trade balance in FY23?", figure(data.TRADE_BALANCE["FY23"], "million")),
        (5, "What were workers' remittances in FY25?", figure(data.REMITTANCES["FY25"], "million")),
        (6, "What was the average lending rate in December 2024?", figure(lending, "percent", 0.005)),
        (
            6,
            "What were the deposits of private banks in FY25?",
            figure(data.DEPOSITS["Private banks"]["FY25"], "million"),
        ),
        (
            7,
            "What were the Bank's total assets at 30 June 2025?",
            figure(data.total(data.ASSETS.values())["FY25"], "million"),
        ),
    ]
    return [("fact", "table", [page], question, gold) for page, question, gold in asked]


def _from_prose() -> list[Entry]:
    capital = figure(data.CAPITAL_ADEQUACY["FY24"], "percent")
    facts = [
        (2, "By how much did average wages rise in FY25?", figure(7.7, "percent")),
        (4, "What was the fuel import bill in FY25?", figure(2_180, "million")),
        (6, "What was the capital adequacy ratio of the banking system in FY24?", capital),
        (7, "What dividend did the Board approve for FY25?", figure(120, "million")),
    ]
    causes = [
        (3, "Why did food inflation slow in FY25?", words("A good rice harvest and lower duties", "harvest")),
        (4, "Why did coffee exports fall in FY25?", words("A drought in the highlands", "drought")),
        (5, "What drove the rise in remittances?", words("Lower fees and demand for nurses", "fees")),
        (7, "Why did currency printing costs rise?", words("A new series of polymer banknotes", "polymer")),
    ]
    return [
        (kind, "text", [page], question, gold)
        for kind, asked in (("fact", facts), ("cause", causes))
        for page, question, gold in asked
    ]


def _from_charts() -> list[Entry]:
    """Where a chart has no data labels, the tolerance is a hundredth of its axis."""
    facts = [
        (
            2,
            "What was real growth in construction in FY25?",
            figure(data.SECTOR_GROWTH["Construction"], "percent"),
        ),
        (
            2,
            "How many tourist arrivals were there in FY23?",
            figure(data.TOURIST_ARRIVALS["FY23"], "thousand", 15),
        ),
        (3, "What was core inflation in January 2025?", figure(data.MONTHLY_CORE["Jan-25"], "percent", 0.1)),
        (4, "What share of exports went to Asia in FY25?", figure(data.EXPORT_MARKETS["Asia"], "percent")),
    ]
    return [
        *(("fact", "chart", [page], question, gold) for page, question, gold in facts),
        (
            "comparison",
            "chart",
            [2],
            "Which sector had the highest real growth in FY25?",
            highest(data.SECTOR_GROWTH),
        ),
    ]


def _computed() -> list[Entry]:
    textiles, coffee = data.EXPORTS_BY_PRODUCT["Textiles"], data.EXPORTS_BY_PRODUCT["Coffee"]
    investment = data.FINANCING["Foreign direct investment, net"]
    calculations = [
        (
            [4, 5],
            "By what percentage did total exports grow in FY25?",
            figure(data.growth(data.EXPORTS), "percent"),
        ),
        (
            [4],
            "What share of total exports were textiles in FY25?",
            figure(textiles["FY25"] / data.EXPORTS["FY25"] * 100, "percent"),
        ),
        (
            [5],
            "By how much did net foreign direct investment change from FY24 to FY25?",
            figure(investment["FY25"] - investment["FY24"], "million"),
        ),
        (
            [1, 3],
            "By how many percentage points did average inflation fall between FY24 and FY25?",
            figure(data.INFLATION["FY25"] - data.INFLATION["FY24"], "percentage point", either_sign=True),
        ),
    ]
    direction = "up" if coffee["FY24"] > coffee["FY22"] else "down"
    loans = {name: row["FY25"] for name, row in data.BAD_LOANS.items()}
    return [
        *(("calculation", "table", pages, question, gold) for pages, question, gold in calculations),
        (
            "trend",
            "table",
            [4],
            "Did coffee exports rise or fall between FY22 and FY24?",
            {"answer": direction.capitalize(), "direction": direction},
        ),
        (
            "comparison",
            "table",
            [6],
            "Which type of bank had the most non-performing loans in FY25?",
            highest(loans),
        ),
    ]


def _unanswerable() -> list[Entry]:
    asked = {
        "What were total exports in FY19?": "its exports start in FY22",
        "What were tea exports in FY25?": "it lists no tea exports",
        "What was the youth unemployment rate in FY25?": "it gives only the overall rate",
        "Why did staff costs rise in FY25?": "it gives no reason",
    }
    return [("unanswerable", "none", [], question, absent(why)) for question, why in asked.items()]


def questions() -> list[dict[str, object]]:
    entries = [*_from_tables(), *_from_prose(), *_from_charts(), *_computed(), *_unanswerable()]
    return [
        {
            "id": f"sample-{number:02}",
            "doc": REPORT,
            "question": question,
            "query_type": kind,
            "format": evidence,
            "pages": pages,
            **gold,
        }
        for number, (kind, evidence, pages, question, gold) in enumerate(entries, 1)
    ]

from decimal import Decimal

import pytest

from clairfin.documents.formats import read_flowing
from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.units import Unit
from tests.support.grids import cell

CONTEXTS = {
    "year": "<xbrli:startDate>2024-01-29</xbrli:startDate><xbrli:endDate>2025-02-02</xbrli:endDate>",
    "odd": "<xbrli:startDate>2024-11-20</xbrli:startDate><xbrli:endDate>2025-02-02</xbrli:endDate>",
    "end": "<xbrli:instant>2025-02-02</xbrli:instant>",
    "start": "<xbrli:instant>2024-01-28</xbrli:instant>",
    "bad": "<xbrli:instant>2025-02-30</xbrli:instant>",
}
UNITS = {
    "cad": ["iso4217:CAD"],
    "each": ["iso4217:CAD", "xbrli:shares"],
    "shares": ["xbrli:shares"],
    "pure": ["xbrli:pure"],
}


def tag(digits, unit="cad", scale=6, context="year", more=""):
    attributes = f'name="gaap:Item" contextRef="{context}" unitRef="{unit}" scale="{scale}" {more}'
    return f"<ix:nonFraction {attributes}>{digits}</ix:nonFraction>"


def cover(name, text):
    return f'<ix:nonNumeric name="dei:{name}" contextRef="year">{text}</ix:nonNumeric>'


@pytest.fixture(scope="module")
def filing(tmp_path_factory):
    rows = {
        "Sales": tag("9,100"),
        "Returns": f"({tag('310')})",
        "Loss on sale": tag("42", more='sign="-"'),
        "Basic": tag("2.15", "each", 0),
        "Granted": tag("812", "shares", 3),
        "Expected return": tag("6.5", "pure", -2),
        "Margin": tag("31", "pure", 0) + "%",
        "Cash at beginning of year": tag("655", context="start"),
        "Cash at end of year": tag("701", context="end"),
        "Since the merger": tag("77", context="odd"),
        "Leases": tag("58", context="bad"),
        "Other": tag("19", scale="many"),
        "Secret": f'<span style="display:none">{tag("444")}</span>',
    }
    resources = [f'<xbrli:context id="{id}">{days}</xbrli:context>' for id, days in CONTEXTS.items()]
    for id, measures in UNITS.items():
        inside = "".join(f"<xbrli:measure>{each}</xbrli:measure>" for each in measures)
        resources.append(f'<xbrli:unit id="{id}">{inside}</xbrli:unit>')
    hidden = (
        cover("CurrentFiscalYearEndDate", "--02-02") + cover("DocumentFiscalYearFocus", 2024) + tag("999")
    )
    path = tmp_path_factory.mktemp("xbrl") / "filing.htm"
    path.write_text(
        f"<html><body><ix:header><ix:hidden>{hidden}</ix:hidden>"
        f"<ix:resources>{''.join(resources)}</ix:resources></ix:header>"
        f"<p>{cover('EntityRegistrantName', 'Norland Corp')}oration</p><p>{cover('DocumentType', '10-K')}</p>"
        f"<p>{cover('DocumentPeriodEndDate', 'February 2, 2025')}</p>"
        "<table><tr><td>(in thousands)</td><td>Fiscal 2024</td></tr>"
        + "".join(f"<tr><td>{label}</td><td>{figure}</td></tr>" for label, figure in rows.items())
        + "</table></body></html>"
    )
    return read_flowing(path, ".htm")


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("9,100", Unit("million", "CAD")),
        ("2.15", Unit("", "CAD", "per share")),
        ("812", Unit("thousand", "", "shares")),
        ("6.5", Unit("percent")),
    ],
)
def test_a_cell_takes_its_unit_and_concept_from_its_tag(filing, text, unit):
    found = cell(filing.tables[0], text)
    assert (found.unit, found.concept) == (unit, "gaap:Item")


def test_a_cell_takes_its_dates_from_its_tag(filing):
    periods = [cell(filing.tables[0], text).period for text in ("9,100", "701")]
    assert [(each.year, each.month, each.day, each.months) for each in periods] == [
        (2025, 2, 2, 12),
        (2025, 2, 2, 0),
    ]


@pytest.mark.parametrize("text", ["655", "77", "58"])
def test_an_opening_balance_and_a_figure_with_odd_dates_keep_the_printed_period(filing, text):
    assert cell(filing.tables[0], text).period.label == "Fiscal 2024"


def test_a_figure_keeps_the_sign_that_the_page_shows(filing):
    assert [cell(filing.tables[0], text).value for text in ("(310)", "42")] == [-310, 42]


def test_a_tag_that_is_broken_or_contradicts_its_cell_is_left_out(filing):
    margin, other = (cell(filing.tables[0], text) for text in ("31%", "19"))
    assert (margin.unit.scale, margin.concept) == ("percent", "")
    assert (other.unit.scale, other.concept) == ("thousand", "")


def test_hidden_facts_are_not_read(filing):
    assert not {each.value for each in filing.tables[0].cells} & {Decimal(444), Decimal(999)}
    assert not any("999" in passage.text for passage in filing.passages)


def test_the_cover_tags_describe_the_filing(filing):
    profile = filing.profile
    assert (profile.issuer, profile.currency) == ("Norland Corporation", "CAD")
    assert (profile.title, profile.kind) == ("Norland Corporation Form 10-K", "annual report")
    assert (profile.period.label, profile.period.months) == ("Year ended February 2, 2025", 12)
    assert profile.calendar == FiscalCalendar(2, 2, named_for_start=True)


@pytest.mark.parametrize(
    ("start", "end", "focus"),
    [
        ("0001-01-01", "0001-12-31", "2024"),
        ("9999-01-01", "9999-12-31", "2024"),
        ("2024-12-31", "2024-01-01", "2024"),
        ("2024-01-01", "2024-12-31", "9" * 5000),
    ],
    ids=["year 1", "year 9999", "backwards", "endless focus"],
)
def test_senseless_tags_leave_a_figure_its_printed_period(tmp_path, start, end, focus):
    days = f"<xbrli:startDate>{start}</xbrli:startDate><xbrli:endDate>{end}</xbrli:endDate>"
    path = tmp_path / "filing.htm"
    path.write_text(
        f'<html><body><ix:header><ix:resources><xbrli:context id="year">{days}</xbrli:context>'
        '<xbrli:unit id="cad"><xbrli:measure>iso4217:cad</xbrli:measure></xbrli:unit></ix:resources>'
        f"{cover('DocumentFiscalYearFocus', focus)}</ix:header><p>{cover('DocumentPeriodEndDate', 'Now')}</p>"
        f"<table><tr><td></td><td>2024</td></tr><tr><td>Sales</td><td>{tag('9,100', scale=' +3')}</td></tr>"
        "</table></body></html>"
    )
    document = read_document(path)
    [fact] = facts_of(document).by_id.values()
    assert (fact.period.year, fact.unit) == (2024, Unit("thousand", "CAD"))
    assert not document.profile.calendar.named_for_start

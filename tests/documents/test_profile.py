from datetime import date

import pytest

from clairfin.documents.model import Document, Passage, Place
from clairfin.documents.profile import profile_of
from clairfin.documents.profile.clues import Metadata
from clairfin.finance.periods import FiscalCalendar, end_date
from clairfin.finance.spans import span_of
from tests.support.shelving import table_of

SEC = ("UNITED STATES SECURITIES AND EXCHANGE COMMISSION",)


def passages(*texts):
    return tuple(
        Passage(f"p{n}", text.lstrip("#"), Place(), "heading" if text[0] == "#" else "prose")
        for n, text in enumerate(texts)
    )


def profile(*texts, **more):
    return profile_of(Document(None, passages(*texts)), **more)


def test_an_annual_filing_is_known_by_its_cover():
    found = profile(
        *SEC,
        "#FORM 10-K",
        "For the fiscal year ended May 26, 2024",
        "Commission file number 001-1234 Larkspur Mills, Inc.",
        "(Exact name of registrant as specified in its charter)",
        "Sales were $5 million in the year ended December 31, 2023 at a firm that we bought.",
    )
    assert (found.issuer, found.title, found.currency) == (
        "Larkspur Mills, Inc.",
        "Larkspur Mills, Inc. Form 10-K",
        "USD",
    )
    assert found.calendar == FiscalCalendar(5, 26)
    assert (end_date(found.period, found.calendar), found.period.months) == (date(2024, 5, 26), 12)


def test_a_quarterly_filing_does_not_take_its_quarter_for_the_year_end():
    found = profile(
        *SEC,
        "#FORM 10-Q",
        "For the quarterly period ended December 31, 2023",
        "#LARKSPUR PLC",
        "See our annual report for the year ended June 30, 2023.",
    )
    assert (found.issuer, found.period.months, found.calendar.end_month) == ("LARKSPUR PLC", 3, 6)


@pytest.mark.parametrize(("own", "named_for_start"), [(2023, True), (2024, False)])
def test_a_retailers_year_is_named_as_the_retailer_names_it(own, named_for_start):
    talk = f"Sales in fiscal {own} passed those of fiscal {own - 1}. We opened shops in fiscal {own}. " * 3
    found = profile(*SEC, "#FORM 10-K", "For the fiscal year ended February 3, 2024", talk)
    assert found.calendar == FiscalCalendar(2, 3, named_for_start)


def test_a_release_reports_on_its_results_and_not_its_outlook():
    found = profile(
        "March 9, 2024",
        "#Tern Foods reports fiscal 2023 results and provides outlook for fiscal 2024",
        "DOVER, Del. – Tern Foods, Inc. (NYSE: TRN) today gave its results.",
    )
    assert (found.issuer, found.period.year) == ("Tern Foods, Inc.", 2023)


@pytest.mark.parametrize(
    ("cover", "issuer", "year"),
    [
        (
            ("#Monetary Policy Report", "August 2024", "Reserve Bank of Ostrava"),
            "Reserve Bank of Ostrava",
            2024,
        ),
        (("#Budget in Brief 2025-26", "Ministry of Finance, Kestria"), "Ministry of Finance, Kestria", 2026),
        (("#Kestrel Earnings Presentation Q3 2024",), "Kestrel", 2024),
        (
            ("#Annual Report 2022", "© 2023 Nordvik Shipping ASA. All rights reserved."),
            "Nordvik Shipping ASA",
            2022,
        ),
        (("#Sales by region", "Sales rose."), "", None),
    ],
)
def test_other_publishers_are_known_by_their_covers(cover, issuer, year):
    found = profile(*cover)
    assert (found.issuer, found.period and found.period.year) == (issuer, year)


@pytest.mark.parametrize(
    ("text", "month"),
    [
        ("The fiscal year runs from 1 April to 31 March.", 3),
        ("Our financial year ends on the last Saturday of September.", 9),
        ("Exports rose in July-May FY26 against July-May FY25.", 6),
        ("Results for the second quarter ended March 31, 2024.", 9),
        ("Prices rose 3 percent over the year ended May.", None),
    ],
)
def test_the_year_end_is_taken_from_what_the_text_says(text, month):
    assert profile(text).calendar.end_month == month


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        ("The statements are presented in Canadian dollars. Sales were $5 and costs $4.", "CAD"),
        ("Non-GAAP sales were $5. Results (in millions of Canadian dollars) follow.", "CAD"),
        ("Scan the QR code for the tables.", ""),
        ("Sales were €5 million, costs €4 million and tax €1 million.", "EUR"),
        ("Credit was BDT 5 billion and reserves were USD 4 billion.", ""),
    ],
)
def test_a_default_currency_must_be_stated_or_dominant(text, currency):
    assert profile(text).currency == currency


def test_a_year_counted_in_weeks_keeps_the_days_that_close_it():
    found = profile(
        "#Annual Report 2024",
        "Sales for the 53 weeks ended February 3, 2024 passed those of the 52 weeks ended January 28, 2023.",
        "The quarter ended October 28, 2023 was the best. A dividend was paid on March 4, 2024.",
    )
    assert found.calendar.closings == (date(2023, 1, 28), date(2023, 10, 28), date(2024, 2, 3))


def test_a_year_of_whole_months_has_no_closings():
    text = "Sales for the year ended June 30, 2022 passed those of the year ended June 30, 2021."
    assert profile("#Annual Report 2022", text).calendar == FiscalCalendar(6, 30)


@pytest.mark.parametrize(
    ("title", "text", "month"),
    [
        ("Monetary Policy Report", "Output grew in 2023, and will grow in 2024.", 12),
        ("Monetary Policy Report", "Output grew in fiscal 2023, and will grow in 2024.", None),
        ("Earnings Presentation Q3 2024", "Sales grew in 2024.", None),
    ],
)
def test_years_are_the_calendars_only_where_nothing_suggests_another_kind(title, text, month):
    assert profile(f"#{title}", text).calendar.end_month == month


@pytest.mark.parametrize(
    ("texts", "issuer"),
    [
        (
            ("#Annual Report 2022", "To the members of Tern Holdings plc", *["Tern Mills Ltd grew. " * 12]),
            "Tern Holdings plc",
        ),
        (("ostra Japan Trust plc", "#Annual Report 2022"), "ostra Japan Trust plc"),
        (("#Minutes", "Bank of Kestria Publication Date: 7 April 2021"), "Bank of Kestria"),
        (("#Price index", "Ostravan National Bank"), "Ostravan National Bank"),
        (
            ("GOVERNMENT OF KESTRIA", "MINISTRY OF PLANNING NATIONAL STATISTICS OFFICE", "#Price index"),
            "MINISTRY OF PLANNING, KESTRIA",
        ),
        (
            (
                "#Budget Statement",
                "Government of Kestria",
                "On the Authority of",
                "By the Ministry of Finance",
            ),
            "Ministry of Finance, Kestria",
        ),
        (("#Minutes", "As the KNB’s survey and the KNB’s staff found, prices rose."), "KNB"),
        (("#Minutes", "Prices rose. " * 20 + "So said the World Bank and the Bank of Ostrava."), ""),
        (("#Annual Report 2022", "New York Stock Exchange", "The Company"), ""),
    ],
)
def test_the_issuer_is_the_name_with_the_most_evidence(texts, issuer):
    assert profile(*texts).issuer == issuer


def test_running_headers_and_metadata_speak_for_an_excerpt_with_no_cover():
    found = profile(
        "Prices rose in May 2019, and are forecast to rise until 2030.",
        running=["Norland Reserve Bank", "Monetary Policy Report, July 2024"],
        metadata=Metadata("Template 2010", "jsmith"),
    )
    assert (found.issuer, found.kind) == ("Norland Reserve Bank", "economic report")
    assert (found.period.year, found.period.month) == (2024, 7)


@pytest.mark.parametrize(
    ("texts", "kind", "end"),
    [
        (
            ("May 2, 2024", "#Minutes of the Policy Meeting", "on March 18 and 19, 2024"),
            "minutes",
            date(2024, 3, 19),
        ),
        (
            ("Dated: January 28, 2026", "#Price Index (base 2012=100) for the month of December 2025"),
            "statistical release",
            date(2025, 12, 31),
        ),
        (
            ("#Tern Income Trust plc", "Factsheet | 31 January 2024", "Managed by Ann Lee since 2012"),
            "factsheet",
            date(2024, 1, 31),
        ),
        (
            (
                "#Budget 2024 Speech",
                "For the financial year 1 April 2024 to 31 March 2025, we plan a surplus.",
            ),
            "budget",
            date(2025, 3, 31),
        ),
        (("#Earnings Presentation Q3 2024",), "presentation", None),
    ],
)
def test_the_period_is_the_one_reported_on_and_not_the_day_of_issue(texts, kind, end):
    found = profile(*texts)
    assert (found.kind, span_of(found.period, found.calendar).end) == (kind, end)


def test_the_columns_outvote_a_target_year_on_the_cover():
    columns = ("Year ended June 30, 2023", "Year ended June 30, 2022")
    tables = tuple(table_of(number, ["Sales"], columns) for number in range(5))
    found = profile_of(Document(None, passages("#Annual report", "Vision 2030"), tables))
    assert span_of(found.period, found.calendar) == (date(2022, 7, 1), date(2023, 6, 30))


def test_a_quarter_is_placed_by_the_balances_that_it_is_compared_with():
    table = table_of(0, ["Cash"], ("30 September 2025", "31 March 2025"))
    found = profile_of(Document(None, passages("#Investor Presentation for Q2 FY26"), (table,)))
    assert span_of(found.period, found.calendar) == (date(2025, 7, 1), date(2025, 9, 30))


@pytest.mark.parametrize(("created", "month"), [(date(2024, 10, 30), 12), (date(2024, 11, 20), None)])
def test_a_quarter_reported_in_the_month_after_the_calendars_is_the_calendars(created, month):
    found = profile("#Earnings Presentation Q3 2024", metadata=Metadata(created=created))
    assert found.calendar.end_month == month


@pytest.mark.parametrize(
    ("texts", "month"),
    [
        (("#Interim report January–June 2024", "AB Tern"), 12),
        (("#Half-Year Report", "For the period ended 31 December 2024"), 6),
        (("#Q3 FY24 Earnings Call", "Results for the quarter ended December 31, 2023"), 3),
        (("#Annual Report 2023-24", "For the period 1 April 2023 to 31 March 2024"), 3),
        (("#Letter", "For the period 1 June to 30 June 2024", "Tern Foods, Inc."), None),
    ],
)
def test_the_year_end_follows_from_the_part_of_the_year_reported_on(texts, month):
    assert profile(*texts).calendar.end_month == month


@pytest.mark.parametrize(
    ("line", "issuer"),
    [
        ("Tern p.l.c. Group results", "Tern p.l.c."),
        ("AB Tern", "AB Tern"),
        ("Nordvik Tern A/S", "Nordvik Tern A/S"),
        ("Office for National Statistics", "Office for National Statistics"),
        ("© KOECD 2024", "KOECD"),
    ],
)
def test_names_are_known_in_their_several_forms(line, issuer):
    assert profile("#Annual Report 2023", line).issuer == issuer


def test_a_year_named_for_its_start_does_not_vote_for_the_year_before():
    tables = tuple(table_of(number, ["Sales"], ("Fiscal 2024", "Fiscal 2023")) for number in range(5))
    text = "In fiscal 2024, the year ended February 2, 2025, we grew."
    found = profile_of(Document(None, passages("#Annual Report 2024", text), tables))
    assert (span_of(found.period, found.calendar).end, found.calendar.named_for_start) == (
        date(2025, 2, 2),
        True,
    )

from datetime import date, timedelta

import pytest

from clairfin.exports.answer_text import answer_text


def across(header, *rows):
    lines = [header, ",".join(["---"] * len(header.split(","))), *rows]
    return "\n".join(f"| {line.replace(',', ' | ')} |" for line in lines)


def down(labels, stub="Date"):
    return across(f"{stub},Revenue,Cash balance", *(f"{x},{100 + n},{700 + n}" for n, x in enumerate(labels)))


def days(count, keep=lambda day: True):
    return list(filter(keep, (date(2024, 1, 1) + timedelta(n) for n in range(count))))


QUARTER_ENDS = "Item,2024-03-31,2024-06-30,2024-09-30,2024-12-31"
ROWS = ("Revenue,100,110,120,130", "Cash,40,30,20,15", "Gross margin,40%,41%,42%,43%", "Widgets,4,2,3,1")
TWO_YEARS = across(
    "Item," + ",".join(f"Q{n} {year}" for year in (2023, 2024) for n in range(1, 5)) + ",Q1 2025",
    *("Revenue,50,60,70,140,100,110,120,130,90", "Cash,91,92,93,94,10,20,30,40,99"),
)
MONTHS = range(1, 13)


@pytest.mark.parametrize("header", [QUARTER_ENDS, "Item,Q1 2024,Q2 2024,Q3 2024,Q4 2024"])
def test_a_flow_is_the_sum_of_its_quarters_and_a_balance_is_the_last(reports, header):
    table = across(header, *ROWS)
    answer = reports("What was full-year revenue for 2024?", quarters=table)
    assert answer.short_answer == "460"
    assert [each.quote for each in answer.claims[0].citations] == ["100", "110", "120", "130"]
    assert reports("What was revenue in H1 2024?", quarters=table).short_answer == "210"
    assert reports("What was revenue in Q2 2024?", quarters=table).short_answer == "110"
    assert reports("What was cash in 2024?", quarters=table).short_answer == "15"
    assert reports("What was total cash in 2024?", quarters=table).short_answer in ("15", "")


@pytest.mark.parametrize(
    ("labels", "period", "count"),
    [
        ([f"2024-{month:02}" for month in MONTHS], "2024", 12),
        ([f"2024-{month:02}-01" for month in MONTHS], "2024", 12),
        ([f"2024-{month:02}-01" for month in (1, 4, 7, 10)], "2024", 4),
        (["2024-03-30", "2024-06-29", "2024-09-28", "2024-12-28"], "2024", 4),
        (days(70), "January 2024", 31),
        (days(100, lambda day: day.weekday() < 5), "Q1 2024", 65),
        (days(100, lambda day: day.weekday() == 6), "Q1 2024", 13),
    ],
)
def test_dated_rows_add_up_by_their_spacing(reports, labels, period, count):
    flow = reports(f"What was revenue in {period}?", rows=down(labels))
    assert flow.short_answer == f"{sum(range(100, 100 + count)):,}"
    assert len(flow.claims[0].citations) == count
    balance = reports(f"What was the cash balance in {period}?", rows=down(labels))
    assert balance.short_answer == str(699 + count)


def test_a_year_of_days_reads_in_a_few_lines(reports):
    answer = reports("What was revenue in 2024?", rows=down(days(366)))
    assert "103,395 in 2024" in answer.answer
    assert "366 figures, from 2024-01-01 to 2024-12-31" in answer.answer
    assert len(answer_text(answer).splitlines()) < 60


@pytest.mark.parametrize(
    ("table", "metric", "cause"),
    [
        (across(QUARTER_ENDS, *ROWS), "gross margin", "does not add up"),
        (across(QUARTER_ENDS, *ROWS), "widgets", "does not say whether it adds up"),
        (across(QUARTER_ENDS, "Revenue,n/a,110,n/a,130"), "revenue", "covers January 2024"),
        (across(QUARTER_ENDS, "Revenue,,,,130", ROWS[1]), "revenue", "covers January 2024"),
        (across(QUARTER_ENDS, ROWS[0], "Cash,40,30,20,n/a"), "cash", "stops short"),
        (down(days(40, lambda day: day.day != 9)), "total revenue", "January 9, 2024"),
        (down(days(366, lambda day: day.weekday() == 6)), "revenue", "weeks"),
        (down([*QUARTER_ENDS.split(",")[1:], "2024-12-31"]), "revenue", "more than once"),
    ],
)
def test_a_part_is_never_given_for_the_whole(reports, table, metric, cause):
    answer = reports(f"What was {metric} in 2024?", parts=table)
    assert answer.abstained
    assert cause in answer.answer


def test_running_totals_are_not_added(reports):
    table = across(QUARTER_ENDS.replace("Item", "Year to date"), "Revenue,100,210,330,460")
    assert reports("What was revenue in 2024?", running=table).short_answer == "460"
    assert "running total" in reports("What was revenue in Q2 2024?", running=table).answer


def test_a_fiscal_year_is_made_of_the_issuers_own_quarters(reports):
    table = across("Item,2023-09-30,2023-12-31,2024-03-31,2024-06-30,2024-09-30", "Revenue,10,11,12,14,19")
    report = f"# Kestrel Pumps Inc.\n\nOur fiscal year ends on June 30.\n\n{table}"
    assert reports("What was revenue in FY24?", fiscal=report).short_answer == "47"


def test_quarters_down_and_years_across_are_one_series(reports):
    table = across("Revenue,2023,2024", "Q1,50,100", "Q2,60,110", "Q3,70,120", "Q4,85,130")
    assert reports("What was revenue in 2024?", matrix=table).short_answer == "460"
    assert reports("What was revenue in Q2 2023?", matrix=table).short_answer == "60"


def test_a_printed_year_is_preferred_to_a_sum(reports):
    table = across("Item,Q1 2024,Q2 2024,Q3 2024,Q4 2024,FY 2024", "Revenue,100,110,120,130,461")
    assert reports("What was revenue in 2024?", printed=table).short_answer == "461"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was revenue growth in 2024?", "43.75%"),
        ("What was the change in cash from 2023 to 2024?", "-54"),
        ("Which year had the lowest revenue?", "2023"),
        ("Which year had the highest cash?", "2023"),
        ("What was revenue last year?", "460"),
        ("What was average annual revenue from 2023 to 2024?", "390"),
        ("Which quarter had the highest revenue?", "Q4 2023"),
    ],
)
def test_years_that_are_made_of_quarters_can_be_compared(reports, question, expected):
    assert reports(question, years=TWO_YEARS).short_answer == expected


def test_one_region_is_not_given_for_all(reports):
    rows = (
        f"Q{n} 2024,{name},{n * size}" for n in range(1, 5) for name, size in (("North", 7), ("South", 9))
    )
    table = across("Quarter,Region,Revenue", *rows)
    assert reports("Which region had the highest revenue in 2024?", long=table).short_answer == "South"
    assert reports("What was total revenue in 2024?", long=table).short_answer in ("160", "")
    assert "each of North, South" in reports("What was revenue in 2024?", long=table).answer


GAPS = across(
    "Item,2022,2023,2024",
    *("Revenue,500,600,700", "Impairment charges,30,60,–", "Restructuring costs,30,n/a,20"),
    *("Legal costs,5,,7", "Gross margin,40%,41%,-"),
)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which year had the lowest impairment charges?", "2024"),
        ("What was the average of impairment charges from 2022 to 2024?", "30"),
        ("What was the change in impairment charges from 2023 to 2024?", "-60"),
        ("What were impairment charges in 2024?", "0"),
    ],
)
def test_a_dash_among_amounts_is_nil(reports, question, expected):
    answer = reports(question, gaps=GAPS)
    assert answer.short_answer == expected
    assert "–" in [each.quote for each in answer.claims[0].citations]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Which year had the lowest restructuring costs?", "no figure for 2023"),
        ("What were restructuring costs in 2023?", "“n/a”"),
        ("What were average legal costs?", "no figure for 2023"),
        ("What was gross margin in 2024?", "no figure for 2024"),
    ],
)
def test_what_is_unknown_is_never_passed_over(reports, question, said):
    answer = reports(question, gaps=GAPS)
    assert answer.abstained
    assert said in answer.answer


def test_a_ranking_says_that_it_left_out_a_blank_and_stops_at_an_unknown_member(reports):
    assert "left out" in reports("Which year had the highest legal costs?", gaps=GAPS).answer
    assert "left out" in reports("Which year had the highest gross margin?", gaps=GAPS).answer
    table = across("Region,2023,2024", "North,500,600", "South,30,-", "East,..,20")
    assert reports("Which region was lowest in 2024?", regions=table).short_answer == "South"
    assert "no figure for East" in reports("Which region was lowest in 2023?", regions=table).answer


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Note: – = not available.", ""),
        ("A dash indicates that data are not reported.", ""),
        ("Note: – = nil; n/a = not available.", "0"),
    ],
)
def test_a_note_may_define_the_dash(reports, note, expected):
    answer = reports("What were impairment charges in 2024?", noted=f"{GAPS}\n\n{note}")
    assert answer.short_answer == expected


def test_a_run_of_years_is_no_month_and_no_one_year(reports):
    table = across("Item,2003-09,2023,2024", "Growth,3.1%,2.2%,2.5%", "Inflation,4.1%,5.2%,3.5%")
    for period in ("September 2003", "2003", "2009"):
        assert "run of years" in reports(f"What was growth in {period}?", run=table).answer
    assert reports("What was growth in 2003-09?", run=table).short_answer == "3.1%"


def test_among_months_such_a_label_is_a_month(reports):
    table = down([f"{year}-{month:02}" for year in (2011, 2012) for month in MONTHS], "Month")
    assert reports("What was revenue in September 2011?", months=table).short_answer == "108"
    assert "may be a month" in reports("What was revenue in 2011-12?", months=table).answer


def test_short_split_years_are_fiscal_years(reports):
    table = across("Item,02/03,03/04,04/05", "Revenue,31,22,25")
    assert reports("What was revenue in 2003/04?", split=table).short_answer == "22"
    assert reports("What was revenue in March 2004?", split=table).abstained


def test_a_share_is_never_answered_with_an_amount(reports):
    table = across("USD million,2023,2024", "Copper exports,410,520", "Coffee exports,130,150")
    lenient = {"max_risk": 1, "entailment_threshold": 0}
    answer = reports("What share of government revenue were copper exports in 2024?", lenient, shares=table)
    assert "million" not in answer.short_answer

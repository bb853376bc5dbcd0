from dataclasses import replace
from decimal import Decimal

import pytest

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from clairfin.facts.units.scaled_tables import with_scales_of
from clairfin.finance.units import Unit
from tests.support.grids import cell


def grid(*rows, header="|2024|2023"):
    lines = [header, "|".join(["---"] * len(header.split("|"))), *rows]
    return "\n".join(f"|{line}|" for line in lines)


FEES = grid("Fees|$1,389|$1,204", "Tax|95|84")
HABIT = [
    grid(f"Wages|${4100 + n}|${3900 + n}", f"Rent|{710 + n}|{650 + n}", header="(in thousands)|2024|2023")
    for n in (1, 2, 3)
]
NOTE = "In this report, all amounts are in millions."
PROSE = "We went on baking bread in all our towns, as we have done for many years now, and " * 2 + "hope to."


@pytest.fixture
def read(tmp_path):
    def read(*blocks):
        path = tmp_path / "report.md"
        path.write_text("\n\n".join(blocks))
        return read_document(path)

    return read


def fact_of(document, value):
    [fact] = [fact for fact in facts_of(document).by_id.values() if fact.value == Decimal(value)]
    return fact


def scale_of(document, value):
    fact = fact_of(document, value)
    return (fact.unit.scale, fact.scaled_by) if fact.unit.scale else None


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (["Fees were these, in all (in thousands).", "Both years had 52 weeks."], ("thousand", "text")),
        (["Fees rose to $1.4 million from $1.2 million."], ("thousand", "twin")),
        (["Fees rose to $1,389 million."], ("million", "twin")),
        (["We bought a mill for $7.5 million."], None),
        (["Unless otherwise stated, amounts are in thousands.", "# Fees"], ("thousand", "note")),
        (["Tabular dollars are in millions, except per share amounts.", "# Fees"], ("million", "note")),
        (["All amounts are rounded to the nearest cent, and rates to one thousandth."], None),
        (["All amounts in the following table are in millions.", "# Fees"], None),
        (["The following tables show our sales (in millions):", "# Fees"], None),
        (["# Costs (in millions)", PROSE, "## Fees"], ("million", "section")),
        (["# Notes to the Statements", "(Dollars in thousands)", *[PROSE] * 7], ("thousand", "section")),
        (["# Item 8. Notes", NOTE, "# Item 9. Other", PROSE], None),
    ],
)
def test_a_table_with_no_scale_takes_one_only_where_the_report_settles_it(read, before, expected):
    assert scale_of(read(*before, FEES), 95) == expected


def test_a_pages_banner_gives_its_scale_and_currency(read):
    document = read(FEES)
    [table] = document.tables
    paged = replace(
        document,
        tables=(replace(table, place=replace(table.place, page=3)),),
        banners={3: ("Notes", "(in millions of Canadian dollars)"), 4: ("(in thousands)",)},
    )
    fact = fact_of(paged, 95)
    assert (fact.unit, fact.scaled_by) == (Unit("million", "CAD"), "section")


def test_a_table_that_goes_on_from_another_takes_its_scale(read):
    assert scale_of(read(HABIT[0], FEES), 95) == ("thousand", "table before")
    assert scale_of(read(HABIT[0], PROSE, FEES), 95) is None


@pytest.mark.parametrize(
    "table",
    [
        grid("Shops|58|51", "Depots|95|84"),
        grid("Fees|$1,389|$1,204", "Tax|95|84", header="(in dollars)|2024|2023"),
        grid("Fees|$1,389|$1,204", "Tax|95|84", header="Average revenue per car|2024|2023"),
        grid("Fees|$1,389|$1,204", "Number of shops|95|84"),
        grid("Fees|$31,389,000|$1,204", "Tax|95|84"),
    ],
)
def test_a_notes_scale_does_not_reach_counts_prices_or_amounts_in_full(read, table):
    assert scale_of(read(NOTE, "# Fees", table), 95) is None


def test_a_column_in_pounds_stays_so_where_others_are_headed_in_thousands(read):
    headed = [grid(f"Wages|41{n}|39{n}", f"Rent|7{n}|6{n}", header="|2024 £000|2023 £000") for n in range(3)]
    pay = grid("Chair|36,000|35,000", "Director|24,500|23,000", header="|2024 £|2023 £")
    assert scale_of(read(NOTE, *headed, "# Pay", pay), 24500) is None


def test_a_reports_usual_scale_needs_rows_of_the_same_names_and_sizes(read):
    segment = grid("Wages|$2,260|$2,050", "Rent|395|384")
    assert scale_of(read(*HABIT, PROSE, "# North", segment), 395) == ("thousand", "document")
    assert scale_of(read(*HABIT, PROSE, "# Pay", FEES), 95) is None


def test_a_corrected_scale_and_currency_replace_only_the_defaults(read):
    document = read(grid("Loans|€610|€580", "Bonds|77|70", header="(in billions)|2024|2023"), PROSE, FEES)
    corrected = replace(document, profile=replace(document.profile, scale="thousand", currency="AUD"))
    assert fact_of(corrected, 95).unit == Unit("thousand", "AUD")
    assert fact_of(corrected, 77).unit == Unit("billion", "EUR")


def test_a_declared_scale_reaches_prose_that_leaves_scales_out(read):
    note = "Amounts in millions of dollars except per share amounts."
    bare = "Amortization was $241 and $83. We paid $91 in rent. Options had a price of $45."
    assert scale_of(read(note, bare), 241) == ("million", "note")
    assert scale_of(read(note, bare), 45) is None
    assert scale_of(read(note, bare, "Sales were $7 million and costs $5 million."), 241) is None
    assert scale_of(read("Tabular amounts are in millions.", bare), 241) is None


def test_those_who_read_a_table_whole_see_the_scale_that_flowed_to_it(read):
    document = read(NOTE, "# Fees", FEES)
    assert cell(with_scales_of(document, facts_of(document)).tables[0], "95").unit.scale == "million"


def test_where_rows_state_their_own_scales_a_twin_speaks_for_its_row_alone(read):
    first = grid("Wages|$4,101|$3,901", "Rent|711|651", header="(in millions)|2024|2023")
    stated = [f"{name} (in billions)|{n}.5|{n}.2" for n, name in enumerate(["Loans", "Bonds", "Cash"], 1)]
    document = read(first, PROSE, grid(*stated, "Wages|4,101|3,901", "Failed branches|95|84"))
    wages = [fact for fact in facts_of(document).by_id.values() if fact.value == 4101]
    assert ([fact.unit.scale for fact in wages], scale_of(document, 95)) == (["million", "million"], None)


@pytest.mark.parametrize(
    "table",
    [
        grid("Chair|$685,500|$95", "Director|492,300|88,100", header="|Salary|Bonus"),
        grid("First|$95.00|$88.11", "Second|$99.26|$91.23", header="|High|Low"),
        grid("Average selling price|$95|$84", "Fees|1,389|1,204"),
        grid("Gold (US$/oz)|95|84", "Fees|$1,389|$1,204"),
        f"The table is in dollars, not in millions.\n\n{FEES}",
        f"Headcount\n\n{grid('Wages|4,000|3,800', 'Rent|95|84', 'Sales|7,000|6,000')}",
    ],
)
def test_a_scale_from_afar_does_not_reach_pay_prices_or_heads(read, table):
    stated = grid("Wages|$4,101|$3,901", "Rent|91|81", "Sales|7,101|6,101", header="(in millions)|2024|2023")
    assert scale_of(read(NOTE, stated, PROSE, "# More", table), 95) is None


@pytest.mark.parametrize(
    "words", ["We keep all customer data for millions of users.", "# Serving millions of customers"]
)
def test_millions_of_people_are_no_scale(read, words):
    assert scale_of(read(words, FEES), 95) is None


def test_a_note_may_give_its_currency_first_and_then_its_scale(read):
    note = "The statements are presented in dollars. All amounts are in thousands."
    assert scale_of(read(note, "# Fees", FEES), 95) == ("thousand", "note")


def test_a_column_headed_in_dollars_does_not_take_the_scale_that_figures_are_rounded_to(read):
    note = "Amounts in this report have been rounded to the nearest thousand dollars."
    table = grid("Audit fees|95,000|84,000", "Tax advice|12,000|9,000", header="|2024 $|2023 $")
    assert scale_of(read(note, "# Fees", table), 95000) is None


@pytest.mark.parametrize("labels", [("Depots", "Lorries"), ("Stores", "Warehouses")])
def test_counts_take_no_scale_from_the_amounts_before_them(read, labels):
    amounts = grid("Sales|910|820", "Costs|630|590", header="$ million|2024|2023")
    assert scale_of(read(amounts, grid(f"{labels[0]}|412|396", f"{labels[1]}|150|140")), 412) is None
    assert scale_of(read(amounts, grid("Cash|412|396", "Debt|150|140")), 412) == ("million", "table before")


def test_a_round_sum_that_the_declared_scale_cannot_mean_stays_whole(read):
    bare = "Amortization was $241 and $83. We paid $91 in rent."
    assert scale_of(read(NOTE, bare, "We gave $7,500 to the school."), 7500) is None
    assets = grid("Assets|$9,100|$8,200")
    assert scale_of(read(NOTE, assets, bare, "Each director is paid $7,500."), 7500) is None
    assert scale_of(read(NOTE, assets, bare, "We issued bonds of $7,500."), 7500) == ("million", "note")


def test_a_declared_scale_reaches_revenue_in_a_lone_sentence(read):
    assert scale_of(read(NOTE, "Revenue was $7,500 in 2024."), 7500) == ("million", "note")


def test_a_corrected_currency_reaches_the_dollars_of_a_sentence(read):
    document = read("Sales were $41 million, and exports were €7 million.")
    corrected = replace(document, profile=replace(document.profile, currency="AUD", corrected=("currency",)))
    assert [fact_of(corrected, value).unit.currency for value in (41, 7)] == ["AUD", "EUR"]

import pytest

from clairfin.finance.units import Unit
from tests.support.grids import cell, table

IN_MILLIONS = ["USD million"]


@pytest.mark.parametrize(
    ("said", "unit"),
    [
        ("USD thousand", Unit("thousand", "USD")),
        ("€m", Unit("million", "EUR")),
        ("'000", Unit("thousand", "USD")),
        ("thousand tonnes", Unit("thousand", measure="tonnes")),
        ("EUR", Unit(currency="EUR")),
        ("$", Unit(currency="$")),
        ("%", Unit("percent")),
        ("FTE", Unit()),
        ("MWh", Unit()),
        ("", Unit("million", "USD")),
    ],
)
@pytest.mark.parametrize("layout", ["{0}|{1}|{2}|{3}", "{0}|{2}|{3}|{1}"])
def test_a_unit_column_gives_each_row_its_unit(layout, said, unit):
    rows = [("Item", "Unit", 2023, 2024), ("Rent", "kEUR", 7, 8), ("Bread", said, 82, 91)]
    read = table(*(layout.format(*row) for row in rows), above=IN_MILLIONS)
    assert [cell(read, text).unit for text in ("82", "91", "8")] == [unit, unit, Unit("thousand", "EUR")]
    assert cell(read, "91").column == ("2024",)


@pytest.mark.parametrize(
    "rows",
    [
        ["Item|Scale|Currency|2024", "Bread|1000|GBP|91", "Cake|1|GBP|45"],
        ["Item|Year|Value|Currency|UNIT_MULT", "Bread|2023|82|GBP|3", "Bread|2024|91|GBP|3"],
        ["Item||2024", "Bread|£'000|91", "Cake|£m|45"],
        ["Year|Bread|Staff", "2023|82|4", "2024|91|5", "UoM|GBP thousand|number"],
        ["Item|2023|2024", "Currency|EUR|GBP", "Scale|millions|thousands", "Bread|82|91"],
    ],
)
def test_units_may_be_in_parts_in_a_row_or_under_no_header(rows):
    assert cell(table(*rows), "91").unit == Unit("thousand", "GBP")


@pytest.mark.parametrize(
    "rows",
    [
        ["Loan|Currency|2024", "Bond A|JPY|91", "Bond B|USD|45"],
        ["Currency|2024", "JPY|91", "USD|45"],
        ["Item|Units|2024", "Bread|1000|91", "Cake|35|45"],
        ["Item|Unit|2024", "Bread|Retail|91", "Cake|Wholesale|45"],
    ],
)
def test_a_column_of_that_name_may_hold_something_else(rows):
    assert cell(table(*rows, above=IN_MILLIONS), "91").unit == Unit("million", "USD")


@pytest.mark.parametrize(
    ("rows", "scale"),
    [
        (["Item|2023|2024", "Revenue|1000|1200", "Net margin|0.40|0.45"], ""),
        (["Item|2023|2024", "Revenue growth|0.12|0.45", "Net margin|12.5|13.5"], ""),
        (["Year|Net margin", "2023|12.5%", "2024|0.45"], ""),
        (["Item|2023|2024", "Gross margin|0.40|0.45"], ""),
        (["Item|2023|2024", "Gross margin (%)|0.40|0.45"], ""),
        (["Year|Revenue|Net margin", "2023|1000|0.40", "2024|1200|0.45"], ""),
        (["Item|2023|2024", "Gross margin|40.5|41.5", "Net margin|0.40|0.45"], "percent"),
        (["Item|2023|2024", "Inflation (%)|0.40|0.45"], "percent"),
        (["Item|2023|2024", "Inflation|2.10|0.45"], "percent"),
    ],
)
def test_a_rate_that_may_be_a_fraction_is_given_as_printed(rows, scale):
    assert cell(table(*rows, above=IN_MILLIONS), "0.45").unit == Unit(scale)

import random
from decimal import Decimal

import pytest

from clairfin.finance.figures import find_figures, numbers_in, parse_figure
from clairfin.finance.period_parser import find_periods, period_of
from clairfin.finance.units import Unit, find_unit


def read(figures):
    return [(str(figure.value), figure.unit.scale, figure.unit.currency) for figure in figures]


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        ("(1,577)", "-1577", Unit()),
        ("$ 4.20", "4.20", Unit(currency="$")),
        ("−4.2%", "-4.2", Unit("percent")),
        ("–4.2", "-4.2", Unit()),
        ("(6)%", "-6", Unit("percent")),
        ("£(3.4)m", "-3.4", Unit("million", "GBP")),
        ("1,04,117", "104117", Unit()),
        ("1 204", "1204", Unit()),
        ("1.204,5", "1204.5", Unit()),
        ("12.4 (1)", "12.4", Unit()),
        ("12.4²", "12.4", Unit()),
        ("4¾", "4.75", Unit()),
        ("5.1p", "5.1", Unit("pence", "GBP")),
        ("(25) bps", "-25", Unit("basis point")),
        ("1.5x", "1.5", Unit(measure="times")),
        ("(0.0)", "0.0", Unit()),
    ],
)
def test_a_cell_has_the_sign_digits_and_unit_that_a_reader_sees(cell, value, unit):
    figure = parse_figure(cell)
    assert (str(figure.value), figure.unit) == (value, unit)


@pytest.mark.parametrize(
    "cell", ["", "—", "n.a.", "$", "2018-19", "10 20", "1)", "10-year", "<0.1", "9" * 99]
)
def test_a_cell_that_is_not_one_number_has_no_figure(cell):
    assert parse_figure(cell) is None


def test_a_hint_settles_a_separator_that_could_be_either():
    assert parse_figure("1.204").value == Decimal("1.204")
    assert parse_figure("1.204", decimal_comma=True).value == 1204


@pytest.mark.parametrize(
    ("sentence", "figures"),
    [
        ("Sales were US$3.2bn in FY24.", [("3.2", "billion", "USD")]),
        ("A range of $45-48 billion is planned.", [("45", "billion", "$"), ("48", "billion", "$")]),
        ("It rose from $900,000 to $1.2 million.", [("900000", "", "$"), ("1.2", "million", "$")]),
        ("Costs (up 6%) made a result of $(1.2) million.", [("6", "percent", ""), ("-1.2", "million", "$")]),
        ("The rate fell twenty-five basis points.", [("25", "basis point", "")]),
        ("It fell half a percentage point.", [("0.5", "percentage point", "")]),
        ("Loans were Tk. 2019 crore in 2019.", [("2019", "crore", "BDT")]),
        ("See Table 3 of the 10-K for June 30, 2023, on COVID-19.", []),
    ],
)
def test_prose_gives_the_figures_that_it_reports(sentence, figures):
    assert read(find_figures(sentence)) == figures


def test_the_strict_reading_keeps_every_number_but_those_of_periods():
    found = numbers_in("Table 3 lists seven banks and 12 funds in Q3 2024.")
    assert [figure.value for figure in found] == [3, 7, 12]


def random_value(rng):
    return Decimal(rng.randrange(1, 10 ** rng.randint(1, 10))).scaleb(-rng.randint(0, 3))


def test_any_number_reads_back_from_any_house_style():
    rng = random.Random(1)
    signs = {
        "{}": 1,
        "+{}": 1,
        "$ {}": 1,
        "{}*": 1,
        "-{}": -1,
        "−{}": -1,
        "({})": -1,
        "$({})": -1,
        "({})%": -1,
    }
    for _ in range(1500):
        value, (style, sign) = random_value(rng), rng.choice(list(signs.items()))
        group, point = rng.choice([(",", "."), ("", "."), (" ", "."), ("'", "."), (".", ","), (" ", ",")])
        cell = style.format(f"{value:,f}".translate({ord(","): group, ord("."): point}))
        assert str(parse_figure(cell, decimal_comma=point == ",").value) == str(value * sign), cell


def test_a_figure_in_prose_is_found_with_its_place():
    rng = random.Random(2)
    for _ in range(300):
        value, scale = random_value(rng), rng.choice(["thousand", "million", "crore", "billion"])
        printed = f"EUR {value:,f} {scale}"
        text = f"In May {rng.randint(1990, 2030)} deposits reached {printed}, a record."
        (figure,) = find_figures(text)
        assert (figure.value, figure.unit) == (value, Unit(scale, "EUR"))
        assert text[figure.start : figure.end] == printed


def test_jumbled_text_gives_spans_in_order_and_no_failure():
    rng = random.Random(3)
    bits = [
        *"()-−$%.,/' ½¹|=",
        "0",
        "1",
        "12",
        "31",
        "2024",
        "000",
        "FY",
        "Q3",
        "May",
        " to ",
        "million",
        "half",
    ]
    bits += ["one", " hundred ", "YTD", "ended", " months ", "100", "yen", "p"]
    for _ in range(1500):
        text = "".join(rng.choices(bits, k=rng.randint(1, 9)))
        parse_figure(text), find_unit(text), period_of([text]), find_figures(text)
        for found in (numbers_in(text), find_periods(text)):
            edges = [0, *(edge for each in found for edge in (each.start, each.end)), len(text)]
            assert edges == sorted(edges), text


def test_a_name_that_looks_like_an_amount_is_no_figure_when_it_owns_something():
    assert [figure.value for figure in find_figures("4K's sales rose by $2M.")] == [2]


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("The well intersected 155m of coal.", Unit(measure="metres")),
        ("We issued 155m shares to pay for drilling.", Unit("million", measure="shares")),
        ("Drilling cost £155m.", Unit("million", "GBP")),
    ],
)
def test_a_bare_m_is_metres_only_beside_words_of_length(text, unit):
    assert [figure.unit for figure in find_figures(text)] == [unit]

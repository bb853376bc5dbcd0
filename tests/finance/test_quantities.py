import random
from decimal import Decimal

import pytest
from pydantic import TypeAdapter

from clairfin.finance.figures import find_figures, parse_figure
from clairfin.finance.quantities import (
    CalculationError,
    Quantity,
    agree,
    convert,
    format_quantity,
    in_units,
    rounded,
    same_kind,
)
from clairfin.finance.units import Unit

MAGNITUDES = ["", "thousand", "lakh", "million", "crore", "hundred million", "billion", "trillion"]


def quantity(printed, error=0):
    figure = parse_figure(printed)
    return Quantity(figure.value, figure.unit, Decimal(error))


def random_amount(rng):
    value = Decimal(rng.randint(-(10**7), 10**7)).scaleb(-rng.randint(0, 3))
    return Quantity(value, Unit(rng.choice(MAGNITUDES), rng.choice(["USD", "$", "Rs", "EUR"])))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "USD 1,577 million",
            "USD -1,184 million",
            "-$4.20",
            "7.6%",
            "4.5% of GDP",
            "1.2 percentage points",
        ),
        *("1 percentage point", "-25 basis points", "5.1 pence", "USD 2.50 per share", "1.5 times", "2,019"),
    ],
)
def test_a_quantity_is_written_with_its_own_decimals_and_unit(text):
    assert format_quantity(quantity(text)) == text


@pytest.mark.parametrize(
    ("printed", "error", "text"),
    [("7.6137%", "0.05", "about 7.6%"), ("1,362.4", "12", "about 1,360"), ("0.31", "4", "about 0.3")],
)
def test_a_measured_quantity_shows_no_digit_below_its_error(printed, error, text):
    assert format_quantity(quantity(printed, error)) == text


@pytest.mark.parametrize(("printed", "text"), [("2.345", "2.35"), ("-2.345", "-2.35"), ("-0.001", "0.00")])
def test_halves_round_away_from_zero_and_zero_has_no_sign(printed, text):
    assert format_quantity(rounded(quantity(printed), 2)) == text


@pytest.mark.parametrize(
    ("printed", "scale", "text"),
    [
        ("USD 1,577 million", "billion", "USD 1.577 billion"),
        ("BDT 4.5 crore", "million", "BDT 45 million"),
        ("0.076", "percent", "7.600%"),
        ("0.25 percentage points", "basis point", "25 basis points"),
    ],
)
def test_converting_changes_the_scale_and_keeps_the_amount(printed, scale, text):
    assert format_quantity(convert(quantity(printed), scale)) == text


@pytest.mark.parametrize(("printed", "scale"), [("$5 million", "percent"), ("5%", "million"), ("5", "dozen")])
def test_an_amount_and_a_rate_do_not_convert(printed, scale):
    with pytest.raises(CalculationError):
        convert(quantity(printed), scale)


@pytest.mark.parametrize(
    ("first", "second", "agreed"),
    [
        ("USD 1,577 million", "$1.6 billion", True),
        ("USD 1,577 million", "$1.5 billion", False),
        ("USD 1,577 million", "EUR 1,577 million", False),
        ("USD 1,577 million", "1,577", True),
        ("7.6%", "7.64%", True),
        ("7.6%", "7.7%", False),
        ("1.2%", "1.2 percentage points", False),
        ("25 bps", "0.25 percentage points", True),
    ],
)
def test_figures_agree_when_one_value_could_round_to_both(first, second, agreed):
    assert agree(quantity(first), quantity(second)) is agree(quantity(second), quantity(first)) is agreed


def test_an_error_widens_what_a_measured_figure_agrees_with():
    assert agree(quantity("7.41%", "0.2"), quantity("7.6%"))
    assert not agree(quantity("7.41%", "0.1"), quantity("7.6%"))


def test_money_shares_and_money_per_share_are_different_kinds():
    money, shares = Unit("million", "USD"), Unit("million", measure="shares")
    per_share = Unit("", "USD", "per share")
    assert not any(same_kind(*pair) for pair in [(money, shares), (money, per_share), (shares, per_share)])
    assert same_kind(per_share, Unit("", "$"))
    assert same_kind(shares, Unit("thousand"))


def test_any_amount_reads_back_from_its_text_and_from_json():
    rng, adapter = random.Random(6), TypeAdapter(Quantity)
    for _ in range(500):
        amount = random_amount(rng)
        (figure,) = find_figures(format_quantity(amount))
        assert in_units(Quantity(figure.value, figure.unit)) == in_units(amount)
        assert figure.unit.currency == amount.unit.currency
        assert repr(adapter.validate_json(adapter.dump_json(amount))) == repr(amount)


def test_any_amount_survives_conversion_and_agrees_with_its_rounding():
    rng = random.Random(7)
    for _ in range(500):
        amount = random_amount(rng)
        converted = convert(amount, rng.choice(MAGNITUDES))
        assert convert(converted, amount.unit.scale) == amount
        assert agree(amount, rounded(converted, rng.randint(0, 3)))

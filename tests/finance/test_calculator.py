import ast
import random
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

from clairfin.finance.calculator import (
    CalculationError,
    evaluate,
    literals_in,
    names_in,
    spell_out,
    spell_with,
)
from clairfin.finance.figures import parse_figure
from clairfin.finance.formulas import load_formulas
from clairfin.finance.quantities import Quantity, format_quantity, in_units, rounded
from clairfin.finance.units import Unit


def quantity(printed, error=0):
    figure = parse_figure(printed)
    return Quantity(figure.value, figure.unit, Decimal(error))


OPERANDS = {
    "old": quantity("USD 400 million"),
    "new": quantity("USD 500 million"),
    "big": quantity("$1.2 billion"),
    "euros": quantity("EUR 300 million"),
    "outflow": quantity("USD (80) million"),
    "bare": quantity("250"),
    "nil": quantity("USD 0 million"),
    "rate": quantity("7.5%"),
    "low": quantity("5%"),
    "cut": quantity("25 bps"),
    "shares": quantity("200 million shares"),
    "price": quantity("USD 3 per share"),
    "years": [quantity(f"USD {value} million") for value in (300, 400, 500, 200)],
    "pair": [quantity("1"), quantity("2")],
    "bar": quantity("7.4%", "0.2"),
}


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("new - old", "USD 100.00 million"),
        ("big + old", "USD 1,600.00 million"),
        ("new - bare", "USD 250.00 million"),
        ("new - abs(outflow)", "USD 420.00 million"),
        ("big / old", "3.00"),
        ("(old + new) / 2", "USD 450.00 million"),
        ("growth(old, new)", "25.00%"),
        ("(new - old) / old * 100", "25.00%"),
        ("100 * old / new", "80.00%"),
        ("old * 100 / new", "80.00%"),
        ("percent(old / big)", "33.33%"),
        ("percent(bare, new)", "50.00%"),
        ("cagr(old, new, 2)", "11.80%"),
        ("rate - low", "2.50 percentage points"),
        ("rate - cut", "7.25%"),
        ("(rate - low) * 100", "250.00 basis points"),
        ("100 - rate", "92.50%"),
        ("old / new - rate", "72.50 percentage points"),
        ("average(rate, low)", "6.25%"),
        ("old * rate", "USD 30.00 million"),
        ("old * rate / 100", "USD 30.00 million"),
        ("old * (1 + rate)", "USD 430.00 million"),
        ("old / low", "USD 8,000.00 million"),
        ("old * 100 / low", "USD 8,000.00 million"),
        ("new / shares", "USD 2.50 per share"),
        ("price * shares", "USD 600.00 million"),
        ("days(365 * average(old, new) / big)", "136.88 days"),
        ("sum(years)", "USD 1,400.00 million"),
        ("max(years, big) - min(years)", "USD 1,000.00 million"),
        ("average(percent(years / big))", "29.17%"),
        ("count(years > million(250))", "3.00"),
        ("sum(years) / count(years)", "USD 350.00 million"),
        ("rank(old, years)", "2.00"),
        ("bar - low", "about 2.4 percentage points"),
    ],
)
def test_a_formula_gives_the_right_value_in_the_right_unit(formula, result):
    assert format_quantity(rounded(evaluate(formula, OPERANDS), 2)) == result


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("big > new", True),
        ("new > billion(1)", False),
        ("growth(old, new) >= 25", True),
        ("old / new > pct(90)", False),
        ("old < new < big", True),
        ("old > new or rate > low", True),
        ("old < new and rate == low", False),
        ("bar > low", True),
        ("0.1 + 0.2 == 0.3", True),
    ],
)
def test_a_comparison_minds_scales(formula, holds):
    assert evaluate(formula, OPERANDS) is holds


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("old / nil", "divides by zero"),
        ("old / (bar - rate)", "may be zero"),
        ("old + euros", "USD million and in EUR million do not mix"),
        ("old / euros", "do not mix"),
        ("old + rate", "do not mix"),
        ("old + new / old", "a ratio and an amount"),
        ("old * new", "no meaning"),
        ("percent(old)", "takes a ratio"),
        ("million(old)", "only a number"),
        ("growth(outflow, new)", "not meaningful"),
        ("cagr(old, outflow, 2)", "no root"),
        ("bar < rate", "closer than the error"),
        ("years * 2", "gives a series"),
        ("sum(years * pair)", "differ in length"),
        ("(old > new) + 1", "comparison stands where"),
        ("old and new", "joins comparisons"),
        ("missing + 1", "no figure for missing"),
        ("growth(old)", "cannot take 1 argument"),
        ("9 ** 9 ** 9", "exponent"),
        ("(99 ** 99) ** 99", "too large"),
        ("1e9", "plain digits"),
        ("True", "plain digits"),
        ("open(old)", "no function called open"),
        ("old.value", "other than arithmetic"),
        ("old // new", "other than arithmetic"),
        ("sum(years, start=old)", "other than arithmetic"),
        ("years[0]", "may hold only"),
        ("old +", "not well-formed"),
        ("", "not well-formed"),
        ("-" * 200 + "old", "too deeply"),
        ("old + " * 500 + "old", "longer than"),
        ("sum(years + " * 12 + "old" + ")" * 12, "too many steps"),
    ],
    ids=lambda text: text[:30],
)
def test_what_cannot_be_worked_out_is_refused_with_the_reason(formula, reason):
    with pytest.raises(CalculationError, match=reason):
        evaluate(formula, OPERANDS)


def test_names_and_literals_are_listed_as_written():
    formula = "days(365 * count / cost) > 30.10 - 1"
    assert names_in(formula) == {"count", "cost"}
    assert [str(literal) for literal in literals_in(formula)] == ["365", "30.10", "1"]


def test_spelling_shows_each_change_of_scale():
    assert spell_out("new / old - 1", OPERANDS) == "500 / 400 - 1"
    assert spell_out("growth(old, big)", OPERANDS) == "(1.2 * 1000 / 400 - 1) * 100"
    assert spell_out("new - outflow", OPERANDS) == "500 - (-80)"


def test_a_spreadsheet_formula_refers_to_cells():
    cells = {"old": "B2", "new": "C2", "pair": ["A1", "A2"]}
    assert spell_with("cagr(old, new, 2)", OPERANDS, cells) == "((C2 / B2) ^ (1 / 2) - 1) * 100"
    assert (
        spell_with("max(pair) != 1 and old < big", OPERANDS, cells)
        == "AND(MAX(A1, A2) <> 1, B2 < 1.2 * 1000)"
    )
    assert spell_with("-(new / old) ** 2", OPERANDS, cells) == "-((C2 / B2) ^ 2)"


def test_every_standard_formula_gives_its_kind_of_result():
    item = re.compile(r"[A-Za-z][\w&']*(?:[ -][\w&']+)*")
    for formula in load_formulas():
        for definition in formula.definitions:
            arithmetic = item.sub(
                lambda name: "days_" if name[0] in ("DIO", "DSO", "DPO") else "x", definition
            )
            arithmetic = {"percent": "percent({})", "days": "days({})"}.get(formula.result, "{}").format(
                arithmetic.replace("(x - x)", "(x - x / 2)")
            )
            unit = evaluate(arithmetic, {"x": OPERANDS["old"], "days_": quantity("30 days")}).unit
            kinds = {"percent": [Unit("percent")], "days": [Unit(measure="days")]}
            assert unit in kinds.get(formula.result, [Unit(), Unit("million", "USD")]), definition


def random_amounts(rng):
    scales = ["thousand", "million", "crore", "billion"]
    return {
        name: Quantity(Decimal(rng.randint(1, 99999)).scaleb(-1), Unit(rng.choice(scales), "USD"))
        for name in "abcd"
    }


def random_formula(rng, depth=3):
    """One whose result is an amount."""
    if depth == 0:
        return rng.choice("abcd")
    shapes = [
        "{} + {}",
        "{} - ({})",
        "-({})",
        "({}) * 3",
        "({}) / 4",
        "({}) * (a / b)",
        "max({}, {})",
        "abs({})",
    ]
    return rng.choice(shapes).format(random_formula(rng, depth - 1), random_formula(rng, depth - 1))


def in_fractions(node, values):
    """An independent reading of plain arithmetic, with no units and no rounding."""
    match node:
        case ast.Constant(value=value):
            return Fraction(str(value))
        case ast.Name(id=name):
            return values[name]
        case ast.UnaryOp(operand=operand):
            return -in_fractions(operand, values)
        case ast.Call(func=function, args=arguments):
            return {"max": max, "abs": abs}[function.id](*(in_fractions(each, values) for each in arguments))
    left, right = in_fractions(node.left, values), in_fractions(node.right, values)
    if isinstance(node.op, ast.Div):
        return left / right
    return {ast.Add: left + right, ast.Sub: left - right, ast.Mult: left * right}[type(node.op)]


def test_any_formula_matches_exact_fractions_and_its_own_spelling():
    rng = random.Random(8)
    for _ in range(400):
        operands, formula = random_amounts(rng), random_formula(rng)
        result = evaluate(formula, operands)
        values = {name: Fraction(in_units(amount)) for name, amount in operands.items()}
        expected = in_fractions(ast.parse(formula, mode="eval").body, values)
        assert float(in_units(result)) == pytest.approx(float(expected), rel=1e-12, abs=1e-3), formula
        spelled = in_fractions(ast.parse(spell_out(formula, operands), mode="eval").body, {})
        assert float(result.value) == pytest.approx(float(spelled), rel=1e-12, abs=1e-6), formula


def test_any_true_values_within_the_errors_give_a_result_within_its_error():
    rng = random.Random(9)
    for _ in range(400):
        formula = random_formula(rng)
        measured = {name: replace(each, error=each.value / 20) for name, each in random_amounts(rng).items()}
        true = {
            name: Quantity(each.value + each.error * rng.randint(-9, 9) / 10, each.unit)
            for name, each in measured.items()
        }
        result = evaluate(formula, measured)
        assert abs(evaluate(formula, true).value - result.value) <= result.error, formula

"""Standard formulas, written in words as an analyst would define them in a question."""

import re
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from clairfin.finance.vocabulary import Entry, read_data


class Formula(Entry):
    names: tuple[str, ...] = Field(min_length=1)
    definitions: tuple[str, ...] = Field(min_length=1)
    """Arithmetic over line items and other formulas. The first whose items a report prints is used."""
    result: Literal["amount", "percent", "ratio", "days"] = "amount"
    better: Literal["higher", "lower"] = "higher"
    """Which way counts as an improvement."""


class _FormulaFile(Entry):
    formula: tuple[Formula, ...] = ()


@cache
def load_formulas(extra_folder: Path | None = None) -> tuple[Formula, ...]:
    """The formulas of any `formulas*.toml` in the user's folder, then the built-in ones."""
    files = read_data(_FormulaFile, "formulas*.toml", extra_folder)
    return tuple(formula for file in files for formula in file.formula)


def standard_literals(extra_folder: Path | None = None) -> frozenset[Decimal]:
    """The numbers in the formula files, which any formula may use."""
    definitions = (text for formula in load_formulas(extra_folder) for text in formula.definitions)
    return frozenset(Decimal(found) for text in definitions for found in re.findall(r"\d+(?:\.\d+)?", text))

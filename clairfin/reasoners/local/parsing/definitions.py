"""Reads arithmetic written in words, from a question or a formula file."""

import re
from collections.abc import Callable
from itertools import islice, product

from clairfin.reasoners.local.expressions import Calc, Reading, joined

MOST_VARIANTS = 6
_SPELLINGS = {
    "less": "-",
    "minus": "-",
    "plus": "+",
    "divided by": "/",
    "multiplied by": "*",
    "times": "*",
    "x": "*",
}
_OPERATOR = re.compile(
    r"\s*([()+*/×÷])\s*|\s([-−–]|less(?! than)|minus|plus|divided by|multiplied by|times|x)(?=[\s(])\s*"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NOTE = re.compile(r"\[[^\]]*\]|(?<=\w) \((?:from|using|as shown|i\.e)[^()]*\)")
_SYMBOLS = {"×": "*", "÷": "/", "−": "-", "–": "-", **_SPELLINGS}


def arithmetic(text: str, operand: Callable[[str], list[Reading]]) -> list[Reading]:
    """The readings of a formula, given those of each phrase in it. None if it is not well formed."""
    pieces = [piece.strip() for piece in _OPERATOR.split(_NOTE.sub("", text)) if piece and piece.strip(" .")]
    template: list[str] = []
    choices: list[list[Reading]] = []
    for piece in pieces:
        if (symbol := _SYMBOLS.get(piece, piece)) in set("()+-*/") or _NUMBER.fullmatch(piece):
            template.append(symbol)
        else:
            template.append(f"{{{len(choices)}}}")
            choices.append([reading for reading in operand(piece) if len(reading.results) == 1])
    formula = " ".join(template).replace("( ", "(").replace(" )", ")")
    if not choices or not _is_well_formed(formula):
        return []
    variants = sorted((joined(*parts) for parts in islice(product(*choices), 64)), key=lambda each: each.cost)
    if formula.strip("()") == "{0}":
        return variants[:MOST_VARIANTS]
    return [variant.giving(Calc(formula, variant.results)) for variant in variants[:MOST_VARIANTS]]


def _is_well_formed(formula: str) -> bool:
    shape = re.sub(r"\{\d+\}|[\d.]+", "x", formula).replace(" ", "")
    while (simpler := re.sub(r"\(-?x\)|x[-+*/]x", "x", shape)) != shape:
        shape = simpler
    return shape == "x"

"""Reads arithmetic written in words, from a question or a formula file."""

import re
from collections.abc import Callable
from itertools import islice, product

from clairfin.query.model import Calculation, Expression

MOST_VARIANTS, MOST_TERMS = 4, 10
_SYMBOLS = {
    **{"less": "-", "minus": "-", "−": "-", "–": "-", "plus": "+", "divided by": "/", "over": "/", "÷": "/"},
    **{"multiplied by": "*", "times": "*", "x": "*", "×": "*"},
}
_OPERATOR = re.compile(
    r"\s*([()+*×÷]|(?<!\b\w)/|/(?!\w\b))\s*"
    r"|\s([-−–]|less(?! than)|minus|plus|divided by|over(?! the (?:\w+ )?(?:year|period))|multiplied by"
    r"|times|x)(?=[\s(])\s*"
)
_ALL_OVER = re.compile(r"^(.+), (?:all |and |then )?(?:over|divided? by) ")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# A bracket that follows a word, and holds no arithmetic, is a remark on that word.
_REMARK = re.compile(
    r"\[[^\]]*\]|(?<=\w)(?<!less)(?<!plus)(?<!minus)(?<! by)(?<!over)(?<!times)(?<! x) ?\([^()+*/]*\)"
)


def arithmetic(text: str, operand: Callable[[str], list[Expression]]) -> list[Expression]:
    """The readings of a formula, given those of each phrase in it. Empty if it is not well formed."""
    text = _ALL_OVER.sub(r"(\1) / ", text)
    pieces = [
        piece.strip() for piece in _OPERATOR.split(_REMARK.sub("", text)) if piece and piece.strip(" .?")
    ]
    template: list[str] = []
    phrases: list[str] = []
    for piece in pieces:
        if (symbol := _SYMBOLS.get(piece, piece)) in set("()+-*/") or _NUMBER.fullmatch(piece):
            template.append(symbol)
        else:
            template.append(f"{{{len(phrases)}}}")
            phrases.append(piece)
    formula = " ".join(template).replace("( ", "(").replace(" )", ")")
    if not 0 < len(phrases) <= MOST_TERMS or formula.strip("()") == "{0}" or not _is_well_formed(formula):
        return []
    return [Calculation(formula, parts) for parts in islice(product(*map(operand, phrases)), MOST_VARIANTS)]


def _is_well_formed(formula: str) -> bool:
    shape = re.sub(r"\{\d+\}|[\d.]+", "x", formula).replace(" ", "")
    while (simpler := re.sub(r"\(-?x\)|x[-+*/]x", "x", shape)) != shape:
        shape = simpler
    return shape == "x"

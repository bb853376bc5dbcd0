"""What the vocabulary and the formula files add to a model's own knowledge."""

import re
from collections.abc import Iterable
from pathlib import Path

from clairfin.finance.formulas import Formula, load_formulas, standard_literals
from clairfin.finance.terms import terms
from clairfin.finance.vocabulary import LineItem, load_vocabulary

MOST_DEFINITIONS = 8


def _mentions(text: str, names: Iterable[str]) -> bool:
    return any(re.search(rf"(?i)\b{re.escape(name)}s?\b", text) for name in names)


class Definitions:
    def __init__(self, folder: Path | None) -> None:
        self._formulas = load_formulas(folder)
        self.literals = standard_literals(folder)
        items = reversed(load_vocabulary(folder).item)
        self._items = {tuple(terms(name)): item for item in items for name in item.names}

    def offered(self, question: str) -> list[str]:
        """The formulas that a question names, and those that they are defined by."""
        named = self._named_in(question)
        named += self._named_in(" ".join(formula.definitions[0] for formula in named))
        return [
            f"{formula.names[0]} ({formula.result}) = {'; or '.join(formula.definitions)}"
            for formula in list(dict.fromkeys(named))[:MOST_DEFINITIONS]
        ]

    def _named_in(self, text: str) -> list[Formula]:
        return [formula for formula in self._formulas if _mentions(text, formula.names)]

    def line_item(self, metric: str) -> LineItem | None:
        key = tuple(terms(metric))
        return self._items.get(key) if key else None

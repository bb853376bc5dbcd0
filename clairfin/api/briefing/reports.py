"""The reports that one brief is about, and the ways to ask them something."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from clairfin.accounts.model import Accounts
from clairfin.api.engine import Engine
from clairfin.api.grid import fill_grid
from clairfin.api.grid_columns import Layout
from clairfin.errors import ModelCallError
from clairfin.exports.grid_contents import GridCell
from clairfin.finance.periods import Period
from clairfin.finance.vocabulary import Vocabulary
from clairfin.library import Entry
from clairfin.library.shelf import Shelf
from clairfin.ranking.stems import stems_of
from clairfin.state.method import Method

Stems = frozenset[str]


@dataclass(frozen=True)
class Reports:
    engine: Engine
    latest: list[Entry]
    """Those for the brief's period. Earlier ones only lengthen a chart."""
    accounts: Sequence[Accounts]
    """Of all of them, the latest first."""
    method: Method
    vocabulary: Vocabulary
    loop: asyncio.AbstractEventLoop
    """The caller's, on which the graph runs while a thread puts the brief together."""
    _cells: dict[tuple[str, Period | None], GridCell] = field(default_factory=dict)

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.engine.library, self.latest)

    def ask(self, question: str, period: Period | None = None) -> GridCell:
        """As a grid's cell, for the reports' own period unless another is given. It blocks."""
        if (question, period) not in self._cells:
            layout = Layout("period", (period,)) if period else Layout("issuer")
            filling = fill_grid(self.engine, [question], self.latest, layout, self.method)
            cells = asyncio.run_coroutine_threadsafe(filling, self.loop).result().rows[0].cells
            if failure := cells[0].answer.failure:
                raise ModelCallError(failure)
            self._cells[question, period] = next((each for each in cells if not each.reason), cells[0])
        return self._cells[question, period]

    def is_named(self, name: str, text: str) -> bool:
        stems = set(stems_of(text))
        return any(each <= stems for each in self.names_for(name))

    def names_for(self, words: str) -> set[Stems]:
        """These words, and the same with a name among them swapped for another name of that thing."""
        own = frozenset(stems_of(words))
        groups = (*self.vocabulary.synonyms, *(item.names for item in self.vocabulary.item))
        names = {own}
        for group in ([frozenset(stems_of(name)) for name in each] for each in groups):
            names |= {
                own - name | other for name in group if name and name <= own for other in group if other
            }
        return names

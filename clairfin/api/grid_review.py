"""A grid under review. The audited cells are kept, so that any ruling can be taken back."""

from dataclasses import dataclass, field, replace

from clairfin.api.choice import with_choices
from clairfin.errors import InputError
from clairfin.exports.grid import Grid, GridCell, GridRow
from clairfin.nodes.court import Resources
from clairfin.state.method import Method

Place = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Reviewing:
    audited: Grid
    _ruled: dict[Place, GridCell] = field(default_factory=dict)
    _chosen: dict[Place, dict[str, list[str]]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.audited.rows) * len(self.audited.columns)

    @property
    def grid(self) -> Grid:
        return replace(self.audited, rows=[self.row(at) for at in range(len(self.audited.rows))])

    def row(self, at: int) -> GridRow:
        row = self.audited.rows[at]
        cells = [self._ruled.get((at, column), cell) for column, cell in enumerate(row.cells)]
        return GridRow.of(row.question, cells, row.by)

    def cell(self, place: Place) -> GridCell:
        """As it was audited."""
        row, column = place
        if row not in range(len(self.audited.rows)) or column not in range(len(self.audited.columns)):
            raise InputError("The grid has no such cell. Fill it again.")
        return self.audited.rows[row].cells[column]

    def chosen(self, place: Place) -> dict[str, list[str]]:
        """The evidence that was picked, by claim."""
        return self._chosen.get(place, {})

    def accept(self, place: Place) -> None:
        """What the reviewer put there stays theirs."""
        self._ruled.setdefault(place, replace(self.cell(place), review="accepted"))

    def type(self, place: Place, text: str) -> None:
        self._ruled[place] = self.cell(place).replaced(text)
        self._chosen.pop(place, None)

    def pick(self, place: Place, claim: str, evidence: str, resources: Resources, method: Method) -> None:
        chosen = self.chosen(place)
        chosen = chosen | {claim: [*chosen.get(claim, []), evidence]}
        answer = with_choices(self.cell(place).answer, chosen, resources, method)
        self._ruled[place], self._chosen[place] = replace(GridCell.of(answer), review="picked"), chosen

    def undo(self, place: Place) -> None:
        self.cell(place)
        self._ruled.pop(place, None)
        self._chosen.pop(place, None)

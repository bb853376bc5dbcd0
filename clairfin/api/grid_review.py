"""What a reviewer made of a grid's cell. The audited cell is kept, so that any ruling can be taken back."""

from dataclasses import replace

from pydantic import Field

from clairfin.api.choice import with_choices
from clairfin.exports.grid_contents import GridCell
from clairfin.reasoners.resources import Resources
from clairfin.state.method import Method
from clairfin.state.record import Record


class Review(Record):
    """With nothing set, the cell is as it was filled."""

    accepted: bool = False
    typed: str | None = None
    chosen: dict[str, list[str]] = Field(default_factory=dict)
    """The evidence that was picked, by claim."""

    def picking(self, claim: str, evidence: str) -> "Review":
        earlier = [each for each in self.chosen.get(claim, []) if each != evidence]
        return Review(chosen=self.chosen | {claim: [*earlier, evidence]})

    def applied(self, cell: GridCell, resources: Resources, method: Method) -> GridCell:
        """What the reviewer put there stays theirs when they accept it."""
        if self.typed is not None:
            return cell.replaced(self.typed)
        if self.chosen:
            answer = with_choices(cell.answer, self.chosen, resources, method)
            return replace(GridCell.of(answer), review="picked")
        return replace(cell, review="accepted") if self.accepted else cell

"""A grid in its job's folder: its outline, the cells that are filled so far, and their reviews."""

from clairfin.api.grid import Grid, Place, Plan, empty_cell
from clairfin.api.grid_review import Review
from clairfin.errors import InputError
from clairfin.exports.grid_contents import By, GridCell, GridRow
from clairfin.state.answer import Answer
from clairfin.state.record import Record
from clairfin.web.folders import UnreadableError
from clairfin.web.jobs import Job, Run
from clairfin.web.workspace import Workspace

OUTLINE = "outline.json"
UNFILLED = "Not filled: the grid was not finished."


class Outline(Record):
    questions: list[str]
    columns: list[str]
    by: By


class Filled(Record):
    answer: Answer
    reason: str


def _name(part: str, place: Place) -> str:
    return f"{part}-{place[0]}-{place[1]}.json"


class KeptGrid:
    """As it stood when it was opened."""

    def __init__(self, id: str, outline: Outline, workspace: Workspace) -> None:
        self._id, self.outline, self._workspace = id, outline, workspace
        self._folders = workspace.jobs.folders
        self._names = set(self._folders.names(id))

    @classmethod
    def of(cls, job: Job, workspace: Workspace) -> "KeptGrid | None":
        outline = workspace.jobs.folders.load(job.id, OUTLINE, Outline)
        return cls(job.id, outline, workspace) if outline else None

    @classmethod
    def begun(cls, run: Run, plan: Plan, workspace: Workspace) -> "KeptGrid":
        titles = [column.title for column in plan.columns]
        outline = Outline(questions=plan.questions, columns=titles, by=run.job.inputs["by"])
        if (earlier := cls.of(run.job, workspace)) and earlier.outline != outline:
            raise InputError(
                "A report's name, issuer or period changed, and so did the columns. Run it again."
            )
        run.keep(OUTLINE, outline)
        return cls(run.job.id, outline, workspace)

    def keep(self, run: Run, place: Place, cell: GridCell) -> None:
        run.keep(_name("cell", place), Filled(answer=cell.answer, reason=cell.reason))

    def has(self, place: Place) -> bool:
        return _name("cell", place) in self._names

    def audited(self, place: Place) -> GridCell:
        def load() -> GridCell:
            if (filled := self._folders.load(self._id, _name("cell", place), Filled)) is None:
                raise InputError("The server no longer has this grid. Fill it again.")
            return GridCell(filled.answer, filled.reason) if filled.reason else GridCell.of(filled.answer)

        engine, question = self._workspace.engine, self.outline.questions[place[0]]
        if not self.has(place):
            return empty_cell(engine, question, UNFILLED)
        try:
            return self._workspace.cells.get((self._id, place), load)
        except UnreadableError as error:
            return empty_cell(engine, question, str(error))

    def review(self, place: Place) -> Review:
        name = _name("review", place)
        return (name in self._names and self._folders.load(self._id, name, Review)) or Review()

    def reviewed(self, place: Place, review: Review) -> GridCell:
        return review.applied(self.audited(place), self._workspace.engine.resources, self._workspace.method)

    def rule(self, place: Place, review: Review) -> None:
        self.reviewed(place, review)  # One that cannot be applied is refused, and not kept.
        self._folders.save(self._id, name := _name("review", place), review)
        self._names.add(name)

    def row(self, at: int) -> GridRow:
        places = ((at, column) for column in range(len(self.outline.columns)))
        cells = [self.reviewed(place, self.review(place)) for place in places]
        return GridRow.of(self.outline.questions[at], cells, self.outline.by)

    @property
    def grid(self) -> Grid:
        return Grid(self.outline.columns, [self.row(at) for at in range(len(self.outline.questions))])

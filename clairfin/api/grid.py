"""Asks each of several questions of each of several documents, issuers or periods."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clairfin.api.ask import open_engine
from clairfin.api.batch import Progress
from clairfin.api.documents import Named, entries_for
from clairfin.api.engine import Engine, method_from
from clairfin.api.grid_columns import Column, Layout, layout_of
from clairfin.api.question_files import read_questions, unlisted
from clairfin.audit.composing import findings
from clairfin.audit.period_check import asked_periods
from clairfin.background import run_to_completion
from clairfin.errors import InputError, LibraryError, UnknownDocumentError
from clairfin.exports.grid_contents import By, GridCell, GridContents, GridRow
from clairfin.exports.grid_csv import grid_csv
from clairfin.exports.grid_xlsx import grid_xlsx
from clairfin.exports.kinds import GRID
from clairfin.exports.saving import Output
from clairfin.finance.periods import Period
from clairfin.library import Entry, Library
from clairfin.library.freshness import every_report
from clairfin.library.sources import expanded
from clairfin.query.anchoring import meant_by
from clairfin.state.answer import Answer, Usage
from clairfin.state.graph import Cell
from clairfin.state.method import Method
from clairfin.state.turns import checked_question

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

MOST_CELLS = 5000
CELLS_AT_ONCE = 4
REMOVED = "The document was removed or replaced while the grid was being filled."

Place = tuple[int, int]
"""A row and a column, from 0."""


class Grid(GridContents):
    def save(self, path: Named, *, force: bool = False) -> None:
        """As XLSX or CSV, by the name's ending. Without `force`, it replaces only an unreviewed grid."""
        file = expanded(path)
        content = grid_csv(self) if file.suffix.lower() == ".csv" else grid_xlsx(self)
        Output(file, GRID, force, how_to_force="force=True").save(content)


@dataclass(frozen=True)
class Plan:
    questions: list[str]
    columns: list[Column]

    @property
    def places(self) -> list[Place]:
        """A column at a time, so that each document is loaded once however few fit in memory."""
        return [(row, column) for column in range(len(self.columns)) for row in range(len(self.questions))]


def grid(
    questions: Iterable[str] | str | PathLike[str],
    documents: Named | Iterable[Named] = (),
    *,
    by: By | None = None,
    periods: Iterable[str] | str = (),
    model: "str | BaseChatModel | None" = None,
    library: Named | None = None,
    **settings: Any,
) -> Grid:
    """Ask every question of every document, or of each in the library. `save` writes XLSX or CSV.

    `questions` is a list, or the path of a text, CSV or XLSX file. With `by`, each column is an "issuer"
    or a "period" in place of a "file". `periods` names the columns' periods. The rest is as for `ask`.
    """
    method, layout = method_from(settings), layout_of(by, [periods] if isinstance(periods, str) else periods)
    if isinstance(questions, str | PathLike):
        listed, own = read_questions(Path(questions)), [expanded(questions)]
    else:
        listed, own = list(questions), []
    asked = [checked_question(question) for question in listed]
    engine = open_engine(model, library)
    entries = entries_for(documents, engine.library, besides=own)
    return run_to_completion(fill_grid(engine, asked, entries, layout, method))


async def fill_grid(
    engine: Engine,
    questions: Sequence[str],
    entries: Sequence[Entry],
    layout: Layout,
    method: Method,
    progress: Progress = lambda done, of: None,
) -> Grid:
    plan = await asyncio.to_thread(plan_grid, engine.library, questions, entries, layout)
    cells: dict[Place, GridCell] = {}

    def keep(place: Place, cell: GridCell) -> None:
        cells[place] = cell
        progress(len(cells), len(plan.questions) * len(plan.columns))

    await fill_cells(engine, plan, plan.places, method, keep)
    columns = range(len(plan.columns))
    rows = [
        GridRow.of(question, [cells[row, column] for column in columns], layout.by)
        for row, question in enumerate(plan.questions)
    ]
    return Grid([column.title for column in plan.columns], rows)


def plan_grid(library: Library, questions: Sequence[str], entries: Sequence[Entry], layout: Layout) -> Plan:
    entries = list({each.id: each for each in entries or every_report(library)}.values())
    plan = Plan(unlisted(list(questions)), layout.columns(entries))
    _check_size(plan.questions, plan.columns)
    return plan


async def fill_cells(
    engine: Engine,
    plan: Plan,
    places: Iterable[Place],
    method: Method,
    keep: Callable[[Place, GridCell], None],
) -> None:
    """`keep` is given each cell as it is filled, one at a time, in a thread."""
    queue, keeping = (place for place in places), asyncio.Lock()

    async def work() -> None:
        for row, column in queue:
            cell = await _cell(engine, plan.questions[row], plan.columns[column], method)
            async with keeping:
                await asyncio.to_thread(keep, (row, column), cell)

    try:
        await asyncio.gather(*(work() for _ in range(CELLS_AT_ONCE)))
    finally:
        queue.close()  # One worker's failure stops the others.


def empty_cell(engine: Engine, row: str, reason: str) -> GridCell:
    nothing = Answer(
        question=row,
        reasoner=engine.resources.reasoner.name,
        risk_calibrated=False,
        usage=Usage(),
        **findings([], []),
    )
    return GridCell(nothing, reason)


def _check_size(questions: Sequence[str], columns: Sequence[Column]) -> None:
    if not questions:
        raise InputError("There are no questions. Give at least one.")
    if columns[0].period and (dated := next(filter(asked_periods, questions), None)):
        raise InputError(f"“{dated}” names a period, and so does each column. Take it out of the question.")
    total = len(questions) * len(columns)
    if total > MOST_CELLS:
        raise InputError(f"The grid has {total:,} cells, and the limit is {MOST_CELLS:,}. Split it in parts.")


async def _cell(engine: Engine, row: str, column: Column, method: Method) -> GridCell:
    """A document that is removed meanwhile costs only the cells that needed it."""
    try:
        return await _answered(engine, row, column, method)
    except (UnknownDocumentError, LibraryError):
        held = {entry.id for entry in await asyncio.to_thread(engine.library.entries)}
        left = [entry for entry in column.entries if entry.id in held]
        if left == column.entries:
            raise
    if left:
        return await _cell(engine, row, replace(column, entries=left), method)
    return empty_cell(engine, row, REMOVED)


async def _answered(engine: Engine, row: str, column: Column, method: Method) -> GridCell:
    async def asked(question: str, period: Period | None) -> GridCell:
        entries = await asyncio.to_thread(column.reports_for, question, period, engine.library)
        return GridCell.of(await engine.answer(question, entries, method, cell=Cell(period=period)))

    question, period = (row, None) if asked_periods(row) else meant_by(row, column.present)
    cell = await asked(question, period or column.period)
    # A bulletin is dated the day or month that it came out, and its figures are the latest before that.
    own = column.present.period
    if cell.reason and period and own and not column.period and own.month and (own.months or 0) <= 1:
        return await asked(row, None)
    return cell

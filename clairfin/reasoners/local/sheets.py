"""Tables and charts as the matcher sees them: lines of figures that differ only in their period."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from clairfin.documents.model import Cell, Statement, Status, Table
from clairfin.documents.titles import subjects_in
from clairfin.facts.ids import cell_id
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import FiscalCalendar, Period
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import RATE_SCALES
from clairfin.reasoners.local.lexicon import Stems, stems
from clairfin.state.evidence import Modality

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LIST_MARK = re.compile(
    r"^\s*(?:\(?(?:[a-zA-Z]|[ivxIVX]{1,4}|\d{1,2}(?:\.\d+)*)[.)]\s+|(?i:less|add|of which|o/w)\b:?"
    r"|\d{1,2} (?=[A-Z][a-z])(?!(?:Year|Month|Week|Day)s?\b))"
)
_REFERENCE = re.compile(r"[a-z]|[ivx]{2,4}")
_TAIL = re.compile(r"(?i)(?<=\w)(?:\W+net of|, (?:less|at|including|includes)|\s[-–—]+ (?:less|net))\b.*")
_WHEN_WORDS = re.compile(
    r"(?i)\b(?:(?:(?:three|six|nine|twelve|\d+)[ -])?(?:fiscal |financial )?"
    r"(?:years?|quarters?|months?|weeks?|periods?) end(?:ed|ing)"
    r"|as (?:of|at)|fiscal(?: years?)?|(?:un)?audited)\b"
)
_STATUS_WORDS = re.compile(
    r"(?i)\b(?:actuals?|budget(?:ed)?|revised|provisional|prel(?:im(?:inary)?)?|est(?:imates?)?"
    r"|proj(?:ections?|ected)?|forecasts?|targets?|outturn)\b"
)


@dataclass(frozen=True, slots=True)
class Label:
    """The stems of a label, without its period."""

    main: Stems = ()
    aside: Stems = ()
    """What it says in brackets."""
    text: str = ""
    head: Stems = ()
    """What it says before a tail such as ", net of allowances"."""

    def __bool__(self) -> bool:
        return bool(self.main or self.aside)


@lru_cache(maxsize=50_000)
def label_of(parts: tuple[str, ...], dated: bool = True, basis: bool = False) -> Label:
    """`dated` and `basis` say that the figure's period and status were read, so that their words can go."""
    text = " ".join(_LIST_MARK.sub("", part) for part in parts)
    if dated:
        for mention in reversed(find_periods(text)):
            # In a row such as "Outstanding at 1 April", a day with no year tells one line from another.
            kept = (
                len(parts) == 1 and mention.period.day and not (mention.period.year or mention.period.months)
            )
            day = f"({text[mention.start : mention.end]})" if kept else ""
            text = f"{text[: mention.start]} {day} {text[mention.end :]}"
    text = _WHEN_WORDS.sub(" ", _STATUS_WORDS.sub(" ", text) if basis else text)
    aside = " ".join(_ASIDE.findall(text))
    bare = _ASIDE.sub(" ", text)
    said_aside = tuple(stem for stem in stems(aside) if not _REFERENCE.fullmatch(stem))
    return Label(stems(bare), said_aside, " ".join(text.split()), stems(_TAIL.sub("", bare)))


def subject_labels(title: str) -> tuple[Label, ...]:
    return tuple(filter(None, (label_of((phrase,)) for phrase in subjects_in(title))))


@dataclass(frozen=True, slots=True)
class Fact:
    """A cell or a chart's point."""

    id: str
    quantity: Quantity
    period: Period | None
    status: Status


@dataclass(eq=False)
class Line:
    """One metric through time."""

    sheet: "Sheet"
    sections: tuple[Label, ...]
    row: Label
    column: Label
    facts: list[Fact] = field(default_factory=list)
    total: bool = False
    family: Label = Label()
    """The label of the total that it adds up to."""
    block: int = 0
    """Rows between one total and the next share a block."""
    remarks: Stems = ()

    @cached_property
    def stems(self) -> frozenset[str]:
        labels = (*self.sections, self.row, self.column)
        return frozenset(stem for label in labels for stem in (*label.main, *label.aside))

    @cached_property
    def described(self) -> frozenset[str]:
        """Its stems, with those of its unit and of its row's cells that hold words."""
        measure = self.facts[0].quantity.unit.measure
        return self.stems.union(stems(measure), self.remarks, ["percent"] * self.is_rate)

    @cached_property
    def text(self) -> str:
        return " | ".join(label.text for label in (*self.sections, self.row, self.column) if label.text)

    @property
    def is_rate(self) -> bool:
        return self.facts[0].quantity.unit.scale in RATE_SCALES


@dataclass(frozen=True)
class Setting:
    """What a table or chart takes from its document."""

    document: str
    calendar: FiscalCalendar
    period: Period | None
    """The period that the document reports on."""
    issuer: frozenset[str]
    """The stems of the issuer's name."""
    ambient: frozenset[str]
    """Stems that hold for the whole document, so that no label need repeat them."""


class Sheet:
    """A table or a chart."""

    modality: Modality
    statement: Statement | None = None
    primary = False
    """Whether it is one of the issuer's own main financial statements."""
    subjects: tuple[Label, ...] = ()
    """The phrases of its title that complete its lines' names."""
    lines: Sequence[Line]

    def __init__(
        self,
        setting: Setting,
        id: str,
        page: int | None,
        title: str,
        headings: Iterable[str],
        notes: Iterable[str],
        labels: Iterable[str],
    ) -> None:
        self.setting, self.id, self.page, self.title = setting, id, page, title
        self.title_stems = frozenset(stems(title))
        above = frozenset(stem for heading in headings for stem in stems(heading))
        self.note_stems = frozenset(stem for note in notes for stem in stems(note)) - above
        self.heading_stems = above | self.note_stems
        self.label_stems = frozenset(stem for label in labels for stem in stems(label))
        self.all_stems = self.title_stems | self.heading_stems | self.label_stems

    @cached_property
    def one_column(self) -> bool:
        """Whether its columns differ only in their period."""
        return len({line.column.main for line in self.lines}) == 1

    @cached_property
    def implied_periods(self) -> list[Period]:
        """What its undated figures are for."""
        named = [mention.period for mention in find_periods(self.title) if mention.period.year]
        return named or ([self.setting.period] if self.setting.period else [])


class TableSheet(Sheet):
    modality = "table"

    def __init__(self, setting: Setting, table: Table) -> None:
        labels = {part for path in {p for c in table.cells for p in (c.row, c.column)} for part in path}
        labels |= {cell.text for cell in table.cells if cell.value is None and len(cell.text) > 2}
        self._banner = _banner(table.cells)
        title = " ".join(filter(None, [table.caption, table.stub, self._banner]))
        super().__init__(setting, table.id, table.place.page, title, table.headings, table.notes, labels)
        self.subjects = subject_labels(table.caption)
        self.statement = table.statement
        self._table = table

    @cached_property
    def lines(self) -> list[Line]:  # type: ignore[override]
        cells = [cell for cell in self._table.cells if cell.value is not None and not cell.disputed]
        closing, remarks, banner = _closing_totals(cells), _remarks(self._table.cells), self._banner
        namesakes: dict[object, list[Line]] = {}
        for cell in cells:
            assert cell.value is not None
            quantity = Quantity(cell.value, cell.unit)
            fact = Fact(cell_id(self.setting.document, self.id, cell), quantity, cell.period, cell.status)
            dated, basis = cell.period is not None, cell.status != "actual"
            *sections, row = [label_of((part,), dated) for part in cell.row] or [Label()]
            column = label_of(_below(cell.column, banner), dated, basis or _is_called_actual(cell.column))
            sections = list(filter(None, sections))
            key = (
                *(label.main + label.aside for label in (*sections, row, column)),
                cell.unit.scale in RATE_SCALES,
            )
            lines = namesakes.setdefault(key, [])
            line = next((line for line in lines if has_room(line, fact)), None)
            if line is None:
                block, family = closing.get(cell.row_index, (-1, Label()))
                line = Line(
                    self,
                    tuple(sections),
                    row,
                    column,
                    [],
                    cell.total,
                    family,
                    block,
                    remarks.get(cell.row_index, ()),
                )
                lines.append(line)
            line.facts.append(fact)
        return [line for lines in namesakes.values() for line in lines]


def _banner(cells: Sequence[Cell]) -> str:
    """A header over all the columns, which is a title and tells no column from another."""
    columns = {cell.column for cell in cells}
    tops = {column[0] if len(column) > 1 else "" for column in columns}
    top = tops.pop() if len(tops) == 1 and len(columns) > 1 else ""
    return "" if find_periods(top) else top


def _below(column: tuple[str, ...], banner: str) -> tuple[str, ...]:
    return column[1:] if banner else column


def has_room(line: Line, fact: Fact) -> bool:
    """A label that comes again for the same period starts another line."""
    return not any(other.period == fact.period and other.status == fact.status for other in line.facts)


def _remarks(cells: Sequence[Cell]) -> dict[int, Stems]:
    remarks: dict[int, Stems] = {}
    for cell in cells:
        if cell.value is None:
            remarks[cell.row_index] = remarks.get(cell.row_index, ()) + stems(cell.text)
    return remarks


def _is_called_actual(column: tuple[str, ...]) -> bool:
    return any("actual" in part.lower() for part in column)


def _closing_totals(cells: Sequence[Cell]) -> dict[int, tuple[int, Label]]:
    """For each row, the index and label of the first total below it, in its section or one around that."""
    closing: dict[int, tuple[int, Label]] = {}
    totals: list[Cell] = []
    for index, cell in sorted({cell.row_index: cell for cell in cells}.items(), reverse=True):
        above = (total for total in reversed(totals) if cell.row[: len(total.row) - 1] == total.row[:-1])
        if total := next(above, None):
            closing[index] = (total.row_index, label_of(total.row[-1:]))
        totals += [cell] * cell.total
    return closing

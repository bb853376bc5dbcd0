"""The scale that flows to a table that states none. The nearest source wins."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

from clairfin.documents.model import Cell, Document, Passage, Table
from clairfin.documents.tables.count_rows import MONEY, names_things
from clairfin.documents.tables.label_subjects import column_side, subject_of
from clairfin.documents.tables.phrases import is_unit
from clairfin.documents.tables.stated_units import DENIES_A_SCALE, magnifies
from clairfin.documents.titles import CONTINUED
from clairfin.facts.model import Fact
from clairfin.facts.units.declared import MAX_HEADING_LETTERS, Declarations, Declared, declared_by
from clairfin.facts.units.habits import Habits
from clairfin.facts.units.quoted import quoted_scale
from clairfin.finance.quantities import decimals_of
from clairfin.finance.units import Unit

LEAD_IN_PASSAGES = 6
NEARBY_PASSAGES = 30
LONGEST_INTERRUPTION = 120
"""A longer passage between two tables, unless it is a footnote, starts another subject."""
LIKE_DIGITS = 2
UNSCALED_AMOUNT = 5_000_000
"""A table with larger figures is not assumed to be in the report's scale."""

_STATEMENT = re.compile(
    r"\([^()]*\b(?:in|of)\s(?:[$€£]\s?)?(?:thousands|millions|billions|crores?|lakhs?)\b[^()]*\)"
    r"|\b(?:amounts|figures|dollars|numbers|values)\b[^.]{0,60}?"
    r"\bin (?:thousands?|millions?|billions?|crores?)\b[^.:]*",
    re.IGNORECASE,
)
_ROUNDED = re.compile(r"\bnearest\b", re.IGNORECASE)
_OF_ONE_PERSON = re.compile(r"(?i)^(?:base )?salary\b|^fees earned|\bretainer\b")


class TableScales:
    """`prose` has the amounts in each passage, by its id."""

    def __init__(
        self, document: Document, declarations: Declarations, prose: Mapping[str, list[Fact]]
    ) -> None:
        self._document, self._declarations, self._prose = document, declarations, prose
        self._habits = Habits(document.tables)
        self.stated: dict[str, Declared] = {}
        """By table, the scales that words or figures near it give."""
        self.assumed: dict[str, Declared] = {}
        """And the report's default, for use where nothing else gives one."""
        for index, table in enumerate(document.tables):
            if bare := [cell for cell in table.cells if lacks_scale(cell) and cell.value]:
                self._decide(index, table, bare)

    def _decide(self, index: int, table: Table, bare: list[Cell]) -> None:
        if any(DENIES_A_SCALE.search(passage.text) for passage in self._between(index)[-1:]):
            return
        if found := next(filter(None, self._sources(index, table, bare)), None):
            self.stated[table.id] = found
            return
        if _states_a_scale(table):
            return
        usual = self._document.profile.scale
        if "scale" in self._document.profile.corrected:
            if not self._habits.heads_whole_units(bare[0]):
                self.stated[table.id] = Declared(Unit(usual), "document")
            return
        quoted = quoted_scale(self._quoted_around(index), (cell.value for cell in bare if cell.value))
        if quoted:
            self.stated[table.id] = Declared(Unit(quoted), "twin")
        elif magnifies(usual) and self._takes(table, bare, usual, doubted=self._habits.prints(usual)):
            self.assumed |= {table.id: Declared(Unit(usual), "document")} if quoted is None else {}

    def _sources(self, index: int, table: Table, bare: list[Cell]) -> Iterator[Declared | None]:
        yield _tagged(table)
        if self._habits.heads_whole_units(bare[0]):
            return
        if not _states_a_scale(table):
            yield self._introduced(index, table, bare)
            yield self._continued(index, table, bare)
        sections = (declared_by(heading, "section") for heading in reversed(table.headings))
        for found in (*sections, self._declarations.at(table.passages_before, table.place.page)):
            if found:
                # "Rounded to the nearest thousand" is also said of figures that are printed in full.
                in_full = self._habits.prints(found.unit.scale) or column_side(bare[0].column).unit.currency
                doubted = bool(_ROUNDED.search(found.words) and in_full)
                overhead = found.source == "section"
                fits = self._takes(table, bare, found.unit.scale, doubted=doubted, overhead=overhead)
                yield found if fits else None

    def _takes(
        self, table: Table, bare: list[Cell], scale: str, *, doubted: bool, overhead: bool = False
    ) -> bool:
        """Whether a scale from afar fits. One that is doubted needs amounts elsewhere to bear it out.

        `overhead` says that it stands in a heading or a page header over the table.
        """
        if self._habits.heads_whole_units(bare[0]) or self._habits.shows_prices(bare, scale):
            return False
        if any(map(_OF_ONE_PERSON.search, {part for cell in bare for part in cell.column})):
            return False
        signed = table.statement or any(cell.unit.currency for cell in bare)
        if not signed and subject_of(table.caption) in ("count", "volume"):
            return False
        trusted = (signed or (overhead and self._habits.is_silent())) and not doubted
        if trusted and all(abs(cell.value) < UNSCALED_AMOUNT for cell in bare if cell.value):
            return True
        return self._habits.are_like_amounts(bare, scale)

    def _between(self, index: int) -> Sequence[Passage]:
        """The passages between a table and the one before."""
        tables = self._document.tables
        start = tables[index - 1].passages_before if index else 0
        return self._document.passages[start : tables[index].passages_before if index < len(tables) else None]

    def _introduced(self, index: int, table: Table, bare: list[Cell]) -> Declared | None:
        """Only a line of its own, such as a page's subtitle, reaches past a heading."""
        past_heading = False
        for distance, passage in enumerate(reversed(self._between(index)[-LEAD_IN_PASSAGES:])):
            text, on_page = passage.text, passage.place.page == table.place.page
            line = len(text) < MAX_HEADING_LETTERS and is_unit(text)
            said = [text] if line else _STATEMENT.findall(text)
            found = declared_by(said[-1], "text") if said else None
            if found and (not past_heading or (line and on_page)):
                adjoins = distance == 0 and on_page
                return found if adjoins or self._takes(table, bare, found.unit.scale, doubted=False) else None
            past_heading |= passage.kind == "heading"
        return None

    def _continued(self, index: int, table: Table, bare: list[Cell]) -> Declared | None:
        if index == 0:
            return None
        before = self._document.tables[index - 1]
        scale = self.stated[before.id].unit.scale if before.id in self.stated else _main_scale(before)
        amounts = [cell for cell in before.cells if cell.amount == "scalable" and cell.value]
        if not scale or not amounts or (table.place.page or 0) - (before.place.page or 0) > 1:
            return None
        if not CONTINUED.search(table.caption) and not self._adjoins(index, table, before, bare):
            return None
        if any(cell.amount == "exact" for cell in before.cells) and not _has_labels(bare):
            return None  # On a facing page, nothing shows which rows are prices.
        currency = amounts[0].unit.currency
        one_title = bool(table.caption) and table.caption == before.caption and not self._between(index)
        alike = bare[0].unit.currency in ("", currency) and (one_title or _look_alike(amounts, bare))
        shares = next((cell.unit.scale for cell in before.cells if cell.unit.measure == "shares"), "")
        return Declared(Unit(scale, currency), "table before", shares=shares) if alike else None

    def _adjoins(self, index: int, table: Table, before: Table, bare: list[Cell]) -> bool:
        """Whether it goes on from the table before, with neither prose nor a title and header of its own."""
        between = [passage for passage in self._between(index) if passage.kind != "footnote"]
        if any(len(passage.text) > LONGEST_INTERRUPTION for passage in between):
            return False
        signed = any(cell.unit.currency for cell in bare)
        if not signed and _may_count(table, before, bare):
            return False
        columns = {cell.column for cell in bare}
        if columns == {()}:
            return not table.caption.endswith((":", "."))
        same_title = table.caption in before.caption
        untitled = same_title and table.stub in before.stub
        same_columns = columns <= {cell.column for cell in before.cells}
        return (untitled and (signed or same_columns)) or (
            signed and not between and (same_columns or same_title)
        )

    def _quoted_around(self, index: int) -> list[Fact]:
        page = self._document.tables[index].place.page or 0
        around = (*self._between(index)[-NEARBY_PASSAGES:], *self._between(index + 1)[:NEARBY_PASSAGES])
        near = (passage for passage in around if abs((passage.place.page or 0) - page) <= 1)
        return [fact for passage in near for fact in self._prose.get(passage.id, ())]


def lacks_scale(cell: Cell) -> bool:
    return cell.amount == "scalable" and not cell.unit.scale


def _may_count(table: Table, before: Table, bare: Sequence[Cell]) -> bool:
    """Without a word for money, only the end of a page explains why a table starts again."""
    labels = {label for cell in bare for label in cell.row}
    if any(map(MONEY.search, labels)) or labels <= {label for cell in before.cells for label in cell.row}:
        return False
    starts_again = table.place.page == before.place.page and any(cell.column for cell in bare)
    return starts_again or 2 * sum(map(names_things, labels)) > len(labels)


def _states_a_scale(table: Table) -> bool:
    return any(cell.amount == "scalable" and cell.unit.scale for cell in table.cells)


def _has_labels(cells: Sequence[Cell]) -> bool:
    return any(letter.isalpha() for cell in cells for label in cell.row for letter in label)


def _main_scale(table: Table) -> str:
    scales = Counter(cell.unit.scale for cell in table.cells if cell.amount == "scalable")
    return max(scales, key=scales.__getitem__, default="")


def _tagged(table: Table) -> Declared | None:
    """Filers leave some amounts untagged beside those that they tag."""
    units = {c.unit for c in table.cells if c.concept and c.unit.currency and not c.unit.measure}
    return Declared(units.pop(), "tag") if len(units) == 1 else None


def _look_alike(earlier: Sequence[Cell], later: Sequence[Cell]) -> bool:
    """The parts of one table have the same decimals, and about as many digits."""

    def looks(cells: Sequence[Cell]) -> tuple[float, float]:
        values = [cell.value for cell in cells if cell.value]
        return median(map(decimals_of, values)), median(value.adjusted() for value in values)

    (decimals, digits), (later_decimals, later_digits) = looks(earlier), looks(later)
    return decimals == later_decimals and abs(digits - later_digits) < LIKE_DIGITS

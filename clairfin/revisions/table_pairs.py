"""Pairs each table with its counterparts in the other report, and their rows with each other."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from clairfin.documents.model import Table
from clairfin.facts.model import Fact, Line
from clairfin.finance.quantities import in_units
from clairfin.finance.terms import terms
from clairfin.revisions.differences import comparable, nearness, same_size
from clairfin.revisions.edition import Edition
from clairfin.revisions.likeness import candidates, dice, one_to_one
from clairfin.revisions.stretches import MASK, is_contents, tokens_of

RIVALS, RIVAL_ROWS = 6, 12
RELATED = 1.2
"""Of the shares that two tables have in common: of their labels, twice, their title, and their figures."""
ALIKE_LABELS, NEAR = 0.65, 0.5
"""A row is renamed if it keeps this share of its words, and its figures this share of their size."""
VERY_NEAR = 0.9
"""With figures as near as this, a label may gain or lose a word, however short it is: "Inventories, net"."""
_ASIDE = re.compile(r"\([^()]*\)|[$€£¥₹]\s?[\d.,]*|\b\d{1,3}(?:,\d{3})+\b|(?<=[a-z])\d\b")
# A label follows the sign of this year's figure.
_SIGNED = {"loss": "incom", "gain": "incom", "profit": "incom", "earn": "incom", "decreas": "increas"}
_SIGNED |= {"use": "provid", "benefit": "provis", "deficit": "surplus"}
_VINTAGE = re.compile(r"(?i)\b(?:origination|vintage|(?:accident|underwriting) years?)\b")
"""Its year is that in which a loan or a claim arose. Its figure is a balance at each report's own date."""
_AHEAD = ("forecast", "budget", "target")

Slot = tuple[str, Hashable, str]
"""A column's header, its period, and its basis if that looks ahead."""


def label_key(label: str) -> str:
    """Without the notes, share counts and amounts that a label may carry."""
    return " ".join(terms(_ASIDE.sub(" ", label)) or terms(label))


@dataclass(eq=False)
class Row:
    label: str
    above: str
    index: int
    total: bool
    figures: dict[Slot, Fact] = field(default_factory=dict)
    """Those that the other report could give too."""
    facts: list[Fact] = field(default_factory=list)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(_SIGNED.get(word, word) for word in self.label.split())

    @cached_property
    def letters(self) -> str:
        return self.label.replace(" ", "")

    @cached_property
    def marks(self) -> set[Hashable]:
        """What identifies it under any label: its figures as printed, and roughly, for a change of scale."""
        return {
            (slot[1], mark)
            for slot, fact in self.figures.items()
            if fact.value
            for mark in (abs(fact.value), f"{abs(in_units(fact.quantity)):.1e}")
        }

    def shared(self, new: "Row") -> Iterator[tuple[Fact, Fact]]:
        for slot, fact in new.figures.items():
            if (old := self.figures.get(slot)) and comparable(old.quantity, fact.quantity):
                yield old, fact


@dataclass(eq=False)
class Sheet:
    """A table, as rows of Facts."""

    table: Table
    rows: list[Row]
    relatives: list["Sheet"] = field(default_factory=list)
    """The other report's tables that are like it, the likest first."""

    @cached_property
    def labels(self) -> set[Hashable]:
        return {row.letters for row in self.rows if row.label}

    @cached_property
    def marks(self) -> set[Hashable]:
        return {mark for row in self.rows for mark in row.marks}

    @cached_property
    def values(self) -> set[Decimal]:
        return {abs(fact.value) for row in self.rows for fact in row.facts}

    @cached_property
    def title(self) -> set[Hashable]:
        text = " ".join([*self.table.headings[-1:], self.table.caption, self.table.stub])
        return set(terms(" ".join(token.word for token in tokens_of(text) if token.word != MASK)))


def sheets_of(edition: Edition, older: Edition, versions: bool) -> list[Sheet]:
    lines = defaultdict(list)
    for line in edition.facts.lines:
        lines[line.item].append(line)
    tables = (table for table in edition.document.tables if lines[table.id] and not is_contents(table))
    return [Sheet(table, _rows(lines[table.id], edition, older, versions)) for table in tables]


def _rows(lines: list[Line], edition: Edition, older: Edition, versions: bool) -> list[Row]:
    rows: dict[int, Row] = {}
    for line in lines:
        for fact in line.facts:
            index, column = map(int, fact.id.split("/")[3].split(".")[:2])
            row = rows.setdefault(index, Row(label_key(line.own), label_key(line.above), index, line.total))
            row.facts.append(fact)
            when = edition.when(fact.period)
            due = when and older.is_due(when) and fact.basis not in _AHEAD
            if versions or (when and not due and not _VINTAGE.search(line.across)):
                # With no year, a figure of a version is known by its column.
                period = (when or column, edition.when(fact.base), edition.when(fact.as_of))
                basis = fact.basis if fact.basis in _AHEAD else ""
                row.figures.setdefault((label_key(line.across), period, basis), fact)
    return sorted(rows.values(), key=lambda row: row.index)


def relate(old: list[Sheet], new: list[Sheet]) -> list[tuple[Sheet, Sheet]]:
    """Sets each table's relatives, and gives the pairs that are each other's best for some period."""
    features = [[each.labels | each.marks | each.title for each in side] for side in (old, new)]
    found = {*candidates(features[0], features[1], RIVALS)}
    found |= {pair[::-1] for pair in candidates(features[1], features[0], RIVALS)}
    scored = sorted(((_likeness(old[at], new[to]), at, to) for at, to in found), key=lambda s: (-s[0], s[1:]))
    scored = [each for each in scored if each[0]]
    for _, at, to in scored:
        old[at].relatives.append(new[to])
        new[to].relatives.append(old[at])
    periods = [[{slot for row in each.rows for slot in row.figures} for each in side] for side in (old, new)]
    sharing = [each for each in scored if periods[0][each[1]] & periods[1][each[2]]]
    pairs = one_to_one(sharing)
    # A page may break one table in two, and so leave it rows that its best match lacks.
    rest = [
        (at, to)
        for _, at, to in sharing
        if pairs.get(to) != at
        and (pairs.get(to) in (at - 1, at + 1) or at in (pairs.get(to - 1), pairs.get(to + 1)))
    ]
    return [(old[at], new[to]) for at, to in [*((at, to) for to, at in pairs.items()), *rest]]


def _likeness(old: Sheet, new: Sheet) -> float:
    labels, title = dice(old.labels, new.labels), dice(old.title, new.title)
    within = len(old.labels & new.labels) / (min(len(old.labels), len(new.labels)) or 1)
    figures = len(old.marks & new.marks) / (min(len(old.marks), len(new.marks)) or 1)
    statement = old.table.statement is not None and old.table.statement == new.table.statement
    score = labels + title + 2 * figures + statement
    return score if score + within >= RELATED else 0


def paired_rows(old: Sheet, new: Sheet) -> dict[Row, Row]:
    """Each new row's old one: that with its label, or with its figures under another label."""
    features = [
        [
            {
                row.letters,
                (row.letters, row.above),
                *row.words,
                *row.marks,
                *((row.letters, slot[1]) for slot in row.figures),
            }
            for row in sheet.rows
        ]
        for sheet in (old, new)
    ]
    scored = (
        (_row_likeness(old.rows[at], new.rows[to]), at, to)
        for at, to in candidates(features[0], features[1], RIVAL_ROWS)
    )
    return {new.rows[to]: old.rows[at] for to, at in one_to_one(each for each in scored if each[0]).items()}


def _row_likeness(old: Row, new: Row) -> float:
    shared = [(was.quantity, now.quantity) for was, now in old.shared(new) if was.value or now.value]
    agree = [same_size(*pair) for pair in shared]
    near = sum(nearness(*pair) for pair in shared) / len(shared) if shared else 1
    label = 1.0 if old.letters == new.letters else 0.9 * dice(old.words, new.words)
    shortened = label and shared and len(old.words ^ new.words) == 1
    renamed = (label >= ALIKE_LABELS and near >= NEAR) or (shortened and near >= VERY_NEAR)
    if not (label == 1 or renamed or (agree and all(agree)) or (label and 2 * sum(agree) > len(agree))):
        return 0
    above = dice({"", *old.above.split()}, {"", *new.above.split()})
    return 2 * label + above + (1 + near + sum(agree) / len(agree) if agree else 0)

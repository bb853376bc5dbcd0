"""Scores a line of a table or chart as the metric that a term names."""

import re
from collections.abc import Set
from dataclasses import dataclass

from clairfin.reasoners.local.aliases import StandIns
from clairfin.reasoners.local.catalogue import Catalogue
from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.kinds import misfit
from clairfin.reasoners.local.lexicon import Lexicon, Stems, Word, stems
from clairfin.reasoners.local.sheets import Label, Line, Sheet

# The credit for a word of the question, by where it is found.
IN_TITLE, IN_TOTAL, IN_HEADING, IN_PROSE, IN_OTHER_LABEL = 0.9, 0.85, 0.8, 0.6, 0.4
ABSENT_BELOW = 0.5

# What is taken off a score of 1.
ABSENT_WORD = 0.2
ABSENT_NAME = 0.45
"""A proper name or a qualifier that the line lacks makes it another metric."""
DISTANT_NAME, DISTANT_OWNER = 0.12, 0.3
ABSENT_FILLER = 0.02
UNEXPLAINED_NAME, UNEXPLAINED_COLUMN, UNEXPLAINED_SECTION, UNEXPLAINED_TITLE = 0.36, 0.16, 0.07, 0.03
UNASKED_SUBJECT = 0.02
UNEXPLAINED_ASIDE = 0.05
UNASKED_QUALIFIER = 0.15
OPPOSITE_QUALIFIER = 0.45
UNNAMED_LINE = 0.06
IN_SECTION = 0.013
OTHER_STATEMENT = 0.1
LATER_NAME = 0.004

# What is added.
RIGHT_STATEMENT = 0.12
ANY_STATEMENT = 0.02
HINT = 0.025
SAME_ORDER = 0.02
IS_TOTAL = 0.02

LIGHT_WEIGHT = 0.12
# A word that says how a figure is worked out counts only where a label or title prints it.
_OPERATIONS = frozenset(stems("margin ratio growth change increase decrease average"))
_SPENDING, _REVENUE = stems("spend revenue")
_COSTS = frozenset(stems("cost expense expenditure spending"))
_NAME = re.compile(r"(?<![\w&])[A-Z][\w&]*")


@dataclass(frozen=True)
class Match:
    line: Line
    score: float
    features: dict[str, float]
    missing: tuple[str, ...] = ()
    """The stems of ordinary words of the metric that its table lacks."""


class Matcher:
    """One term's metric, ready to be scored against many lines."""

    def __init__(self, term: Term, lexicon: Lexicon, catalogue: Catalogue, stand_ins: StandIns) -> None:
        self.term, self._lexicon, self._catalogue = term, lexicon, catalogue
        self._wanted = lexicon.wanted(term.metric).widened(stand_ins)
        self._hints = lexicon.wanted(term.hints)
        words = self._wanted.words
        # A question about a table's rows or periods need not name any line of it.
        ranges = bool(term.category)
        self.words = [word for word in words if not word.filler] or ([] if ranges else list(words))
        self._fillers = [word for word in words if word not in self.words]
        self._sequence = stems(term.metric)
        self._mentioned = {*self._sequence, *stems(term.hints)}
        self._names = _proper_names(term.metric)
        self._owners = {
            stem for owner in re.findall(r"([A-Z][\w&]*)['’]s", term.metric) for stem in stems(owner)
        }
        self.item = lexicon.item(term.metric)
        self._item_ranks = lexicon.ranks(self.item) if self.item else {}

    def promise(self, sheet: Sheet) -> float:
        """A quick measure of whether a sheet has the words at all."""
        if self.item and sheet.primary and sheet.statement == self.item.statement:
            return 2.0
        if not self.words:
            return 1.0
        found = sheet.all_stems | sheet.setting.ambient
        credits = (word.credit(found) + 0.2 * word.credit(sheet.label_stems) for word in self.words)
        named = any(sheet.label_stems.issuperset(name) for name in self._item_ranks)
        return max(sum(credits) / len(self.words), float(named)) + 0.1 * self._wanted.coverage(
            sheet.title_stems
        )

    def surroundings(self, sheet: Sheet) -> list[float]:
        """Each word's credit from outside a line's own labels."""
        return [self._around(word, sheet) for word in self.words]

    def _around(self, word: Word, sheet: Sheet) -> float:
        titled = IN_TITLE * word.credit(sheet.title_stems | sheet.setting.ambient)
        if word.stem in _OPERATIONS:
            return max(titled, IN_HEADING * word.credit(sheet.heading_stems) / 2)
        # Where a document does not name its issuer, an owner that its prose names is taken to be that.
        in_prose = IN_TITLE if word.stem in self._owners and not sheet.setting.issuer else IN_PROSE
        elsewhere = IN_OTHER_LABEL * word.credit(sheet.label_stems)
        nearby = elsewhere or in_prose * word.credit(self._catalogue.nearby(sheet))
        return max(titled, IN_HEADING * word.credit(sheet.heading_stems), nearby)

    def match(self, line: Line, surroundings: list[float]) -> Match | None:
        """None for a line that has nothing of the metric."""
        sheet = line.sheet
        name, others = self._name_and_sections(line)
        rank = self._item_rank(line, name)
        own = [word.credit(line.described) for word in self.words]
        if rank is None and name and self.words and not any(own) and not self._in_title(line):
            return None
        credits = [1.0] * len(own) if rank is not None else self._credits(line, own, surroundings)
        missing = [
            w
            for w, credit in zip(self.words, credits, strict=True)
            if credit <= IN_PROSE and not self._decisive(w)
        ]
        known = self._known(line) | (set(name.main) | set(line.row.main) if rank is not None else set())
        coverage = sum(credits) / len(credits) if credits else IN_HEADING
        # Brackets that answer the question are part of the name: "Grain (rice and wheat)" is not rice.
        in_aside = any(word.credit(set(name.aside)) > word.credit(set(name.main)) for word in self.words)
        label_coverage = self._explained(name.main + name.aside * (in_aside and rank is None), known)
        plain_column = name is line.column or (sheet.primary and sheet.one_column)
        column_coverage = 1.0 if plain_column else self._explained(line.column.main, known)
        sections = [] if rank is not None and sheet.primary else [s for label in others for s in label.main]
        section_coverage = self._explained(sections, known)
        score = (
            coverage
            - self._absences(line, credits, rank is not None)
            - UNEXPLAINED_NAME * (1 - label_coverage)
            - UNEXPLAINED_COLUMN * (1 - column_coverage)
            - UNEXPLAINED_SECTION * (1 - section_coverage)
            - self._qualifiers(line, name, known, rank is not None)
            - misfit(self.term, line)
            + self._standing(line, name, rank)
        )
        features = {
            "coverage": coverage,
            "label_coverage": label_coverage,
            "column_coverage": column_coverage,
            "section_coverage": section_coverage,
            "weakest_word": min(credits, default=0.0),
            "own_coverage": 1.0 if rank is not None else sum(own) / len(own) if own else 0.0,
            "statement_item": float(rank is not None and sheet.primary),
        }
        return Match(line, score, features, tuple(word.stem for word in missing))

    def match_sheet(self, sheet: Sheet, surroundings: list[float]) -> Match | None:
        """A sheet's longest line, scored for whether the sheet is about the metric at all."""
        line = max(sheet.lines, key=lambda line: len({fact.period for fact in line.facts}), default=None)
        credits = [
            max(word.credit(sheet.label_stems), c) for word, c in zip(self.words, surroundings, strict=True)
        ]
        coverage = sum(credits) / len(credits) if credits else IN_HEADING
        absences = sum(self._absence(word, credit) for word, credit in zip(self.words, credits, strict=True))
        return Match(line, 0.3 + 0.7 * coverage - absences / 2, {"coverage": coverage}) if line else None

    def _in_title(self, line: Line) -> bool:
        """Whether it is the total of a table whose title names the metric."""
        return line.total and all(word.credit(line.sheet.title_stems) for word in self.words)

    def _credits(self, line: Line, own: list[float], surroundings: list[float]) -> list[float]:
        titled, family = line.described | line.sheet.title_stems, set(line.family.main)
        return [
            max(credit, around, IN_TITLE * word.credit(titled), IN_TOTAL * word.credit(family))
            if credit < IN_TITLE
            else credit
            for word, credit, around in zip(self.words, own, surroundings, strict=True)
        ]

    def _name_and_sections(self, line: Line) -> tuple[Label, list[Label]]:
        """A row that says only "Total", or only a date, is named by its section or else its column."""
        sections = list(line.sections)
        if self._lexicon.says_something(line.row.main):
            return line.row, sections
        if sections and self._lexicon.says_something(sections[-1].main):
            return sections[-1], sections[:-1]
        return (line.column if self._lexicon.says_something(line.column.main) else Label()), sections

    def _item_rank(self, line: Line, name: Label) -> int | None:
        """Where the line's label stands among the names of the line item asked for."""
        if not self._item_ranks:
            return None
        issuer = line.sheet.setting.issuer
        section = line.sections[-1].main if line.sections else ()
        spellings = [name.main, name.head, (*line.row.main, *section), (*section, *line.row.main)]
        ranks = (self._item_ranks.get(self._lexicon.item_key(each, issuer)) for each in spellings)
        return min((rank for rank in ranks if rank is not None), default=None)

    def _known(self, line: Line) -> set[str]:
        """The line's stems that the question accounts for."""
        known = self._wanted.explained(line.stems) | self._hints.explained(line.stems)
        return known | (line.sheet.setting.issuer & line.stems)

    def _explained(self, label: Stems | list[str], known: Set[str]) -> float:
        weights = {stem: LIGHT_WEIGHT if self._lexicon.is_light(stem) else 1.0 for stem in label}
        lacking = sum(weight for stem, weight in weights.items() if stem not in known)
        return 1 - lacking / max(sum(weights.values()), 1.0)

    def _absences(self, line: Line, credits: list[float], is_item: bool) -> float:
        cost = sum(self._absence(word, credit) for word, credit in zip(self.words, credits, strict=True))
        fillers = sum(1 - word.credit(line.stems) for word in self._fillers)
        return cost + ABSENT_FILLER * min(fillers, 3) * (0.4 if is_item else 1)

    def _decisive(self, word: Word) -> bool:
        return word.stem in self._names or word.stem in self._lexicon.qualifiers

    def _absence(self, word: Word, credit: float) -> float:
        decisive = self._decisive(word)
        if credit < ABSENT_BELOW:
            return ABSENT_NAME if decisive else ABSENT_WORD
        distant = DISTANT_OWNER if word.stem in self._owners else DISTANT_NAME
        return distant if decisive and credit <= IN_PROSE else 0.0

    def _qualifiers(self, line: Line, name: Label, known: Set[str], is_item: bool) -> float:
        unasked = self._lexicon.qualifiers.intersection((*name.main, *line.column.main)) - known
        cost = UNASKED_QUALIFIER * min(len(unasked), 2)
        cost += (UNEXPLAINED_ASIDE / 4 if is_item else UNEXPLAINED_ASIDE) * (
            1 - self._explained(name.aside, known)
        )
        if not is_item and self._lexicon.clash(self.term.metric, line.text):
            cost += OPPOSITE_QUALIFIER
        around = {*line.family.main, *line.stems}
        if _SPENDING in self._sequence and _REVENUE in around and not is_item and _COSTS.isdisjoint(around):
            cost += UNASKED_QUALIFIER * 2
        return cost

    def _standing(self, line: Line, name: Label, rank: int | None) -> float:
        """What separates lines that match the words equally well."""
        sheet, row = line.sheet, {*line.row.main, *name.main, *line.column.main}
        from_sections = sum(word.credit(line.stems) > word.credit(row) for word in self.words)
        standing = (
            IS_TOTAL * (line.total and not self._lexicon.says_something(line.row.main))
            + HINT * min(3, sum(word.credit(line.stems) for word in self._hints.words if not word.filler))
            + HINT / 2 * self._hints.coverage(sheet.title_stems)
            + SAME_ORDER * _runs_through(line.row.main, self._sequence)
            - UNEXPLAINED_TITLE * (1 - self._explained(list(sheet.title_stems), self._mentioned))
            - UNNAMED_LINE * (not name)
            - (IN_SECTION * min(from_sections, 5) if rank is None else LATER_NAME * rank)
        )
        if not sheet.primary or self.term.category:
            return standing
        if self.item and self.item.statement:
            return standing + (
                RIGHT_STATEMENT if sheet.statement == self.item.statement else -OTHER_STATEMENT
            )
        return standing + ANY_STATEMENT * (sheet.statement != "equity")


def _runs_through(label: Stems, asked: Stems) -> bool:
    return bool(label) and any(asked[start : start + len(label)] == label for start in range(len(asked)))


def _proper_names(metric: str) -> set[str]:
    """Capitalised words, unless the metric is written as a title or a label is."""
    named = {stem for word in _NAME.findall(metric) for stem in stems(word)}
    return named if len(named) < len(set(stems(metric))) or len(named) == 1 else set()

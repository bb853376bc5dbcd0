"""Scores a line of a table or chart as the metric that a term names."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from clairfin.reasoners.local.aliases import StandIns
from clairfin.reasoners.local.bases import base_misfit
from clairfin.reasoners.local.catalogue import Catalogue
from clairfin.reasoners.local.expressions import Term
from clairfin.reasoners.local.items import ItemMatcher
from clairfin.reasoners.local.kinds import misfit
from clairfin.reasoners.local.lexicon import Lexicon, Stems, Word, stems
from clairfin.reasoners.local.sheets import Label, Line, Sheet
from clairfin.reasoners.local.title_fit import TitleFit

# The credit for a word of the question, by where it is found.
IN_TITLE, IN_TOTAL, IN_HEADING, IN_PROSE, IN_OTHER_LABEL = 0.9, 0.85, 0.8, 0.6, 0.4
ABSENT_BELOW = 0.5

# What is taken off a score of 1.
ABSENT_WORD = 0.2
ABSENT_NAME = 0.45
"""A proper name or a qualifier that the line lacks makes it another metric."""
DISTANT_WORD, DISTANT_NAME, DISTANT_OWNER = 0.04, 0.17, 0.3
ABSENT_FILLER = 0.02
UNEXPLAINED = {"label_coverage": 0.36, "column_coverage": 0.16, "section_coverage": 0.07}
UNEXPLAINED_TITLE = 0.03
OTHER_PLACE = 0.3
UNEXPLAINED_ASIDE = 0.05
UNASKED_QUALIFIER = 0.15
OPPOSITE_QUALIFIER = 0.45
PART_OF_IT = 0.08
"""For a row under the heading that was asked for."""
OTHER_SCOPE = 0.03
UNNAMED_LINE = 0.06
IN_SECTION = 0.013

# What is added.
MAIN_STATEMENT = 0.06
HINT = 0.025
SAME_ORDER, SAME_PAIRS = 0.02, 0.06
IS_TOTAL = 0.02

# A word that says how a figure is worked out counts only where a label or title prints it.
_OPERATIONS = frozenset(stems("margin ratio growth change increase decrease average"))
_RATE_WORDS = frozenset(stems("growth change increase decrease yoy"))
_OPERATORS = _OPERATIONS | {"total", "sum"}
_SPENDING, _REVENUE, _SEGMENT, _WHOLE = stems("spend revenue segment consolidated")
_COSTS = frozenset(stems("cost expense expenditure spending"))
_PART_OF_A_FIRM = re.compile(r"\b(\w+) (?:division|segment|subsidiary)['’]s\b")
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
        self._titles = TitleFit(term, self._wanted, self.words, lexicon)
        self._sequence = stems(term.metric)
        self._mentioned = {*self._sequence, *stems(term.hints)}
        self._names = _proper_names(term.metric)
        self._places = lexicon.places_in(term.metric)
        self._owners = {
            stem for owner in re.findall(r"([A-Z][\w&]*)['’]s", term.metric) for stem in stems(owner)
        }
        item = lexicon.item(term.metric)
        self._item = ItemMatcher(item, self._sequence, lexicon, catalogue.statements) if item else None

    def promise(self, sheet: Sheet) -> float:
        """A quick measure of whether a sheet has the words at all."""
        if self._item and self._item.is_home(sheet):
            return 2.0
        found = sheet.all_stems | sheet.setting.ambient
        credits = [word.credit(found) + 0.2 * word.credit(sheet.label_stems) for word in self.words]
        named = bool(self._item and self._item.may_be_in(sheet))
        titled = self._wanted.coverage(sheet.title_stems)
        return max(fmean(credits or [1.0]), float(named)) + 0.1 * (titled + sheet.primary)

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
        # A note that lists the countries in a total does not make it any one of them.
        in_a_list = self._places and word.stem in self._names and word.stem in sheet.note_stems
        headed = (IN_OTHER_LABEL if in_a_list else IN_HEADING) * word.credit(sheet.heading_stems)
        return max(titled, headed, nearby)

    def match(self, line: Line, surroundings: list[float]) -> Match | None:
        """None for a line that has nothing of the metric."""
        name, sections = self._name_and_sections(line)
        distance = self._item.distance(line, name or _titled(line)) if self._item else None
        is_item = distance is not None
        own = [1.0 if is_item else word.credit(line.described) for word in self.words]
        if name and self.words and not is_item and not self._touches(line) and not self._in_title(line):
            return None
        if not name and self.words and not is_item and not self._is_about_it(line):
            return None
        credits = self._credits(line, own, surroundings)
        known = self._known(line).union(*((name.main, line.row.main) if is_item else ()))
        features = {
            "coverage": fmean(credits or [IN_HEADING]),
            "weakest_word": min(credits, default=0.0),
            "statement_item": float(is_item and line.sheet.primary),
            **self._explanation(line, name, sections, known, is_item),
        }
        score = (
            features["coverage"]
            - sum(cost * (1 - features[share]) for share, cost in UNEXPLAINED.items())
            - self._absences(line, credits, is_item)
            - self._qualifiers(line, name, known, is_item)
            - (0.0 if is_item and name else self._titles.doubt(line, bool(name), own))
            - self._other_scope(line)
            - misfit(self.term, line)
            + self._standing(line, name, distance)
        )
        weak = (word for word, credit in zip(self.words, credits, strict=True) if credit <= IN_PROSE)
        return Match(line, score, features, tuple(word.stem for word in weak if not self._decisive(word)))

    def _explanation(
        self, line: Line, name: Label, sections: list[Label], known: Set[str], is_item: bool
    ) -> dict[str, float]:
        """How much of each of a line's labels the question accounts for."""
        sheet = line.sheet
        # Brackets that answer the question are part of the name: "Grain (rice and wheat)" is not rice.
        in_aside = any(word.credit(set(name.aside)) > word.credit(set(name.main)) for word in self.words)
        plain_column = name is line.column or (sheet.primary and sheet.one_column)
        plain_sections = sheet.primary and (is_item or sheet.statement != "cash_flow")
        above = self._lexicon.share_known([stem for label in sections for stem in label.main], known)
        return {
            "label_coverage": self._lexicon.share_known(
                name.main + name.aside * (in_aside and not is_item), known
            ),
            "column_coverage": 1.0 if plain_column else self._lexicon.share_known(line.column.main, known),
            "section_coverage": max(above, 0.8 * plain_sections),
        }

    def match_sheet(self, sheet: Sheet, surroundings: list[float]) -> Match | None:
        """A sheet's longest line, scored for whether the sheet is about the metric at all."""
        line = max(sheet.lines, key=lambda line: len({fact.period for fact in line.facts}), default=None)
        credits = [
            max(word.credit(sheet.label_stems), c) for word, c in zip(self.words, surroundings, strict=True)
        ]
        coverage = sum(credits) / len(credits) if credits else IN_HEADING
        absences = sum(self._absence(word, credit) for word, credit in zip(self.words, credits, strict=True))
        return Match(line, 0.3 + 0.7 * coverage - absences / 2, {"coverage": coverage}) if line else None

    def _touches(self, line: Line) -> bool:
        """Whether its own words have any of the metric's. A debt in percent of GDP is not GDP."""
        found = line.stems.union(line.remarks) if line.is_rate else line.described
        meant = (word for word in self._fillers if word.stand_ins and not self._lexicon.is_light(word.stem))
        return any(word.credit(found) for word in (*self.words, *meant))

    def _is_about_it(self, line: Line) -> bool:
        """A bare total is not "imports" just because the whole report is on imports."""
        found = line.described.union(line.family.main)
        if not all(word.filler for word in self.words):
            found |= line.sheet.title_stems | line.sheet.heading_stems
        return any(word.credit(found) for word in self.words)

    def _other_scope(self, line: Line) -> float:
        """For a line about another place than the one asked for, or a rate of change on another base."""
        named = self._lexicon.places_in(line.text) if self._places else frozenset()
        cost = OTHER_PLACE * bool(named and named.isdisjoint(self._places))
        if line.is_rate or "inflat" in self._sequence:
            cost += base_misfit(f"{self.term.metric} {self.term.hints}", line.text, line.sheet.title)
        return cost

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
        telling = {stem for stem in line.row.main if not self._lexicon.is_light(stem)}
        if telling and sections and telling <= _RATE_WORDS:
            # "Growth" under "Deposits" is the growth of deposits.
            parent = sections.pop()
            return replace(line.row, main=(*parent.main, *line.row.main)), sections
        if telling:
            return line.row, sections
        if sections and self._lexicon.says_something(sections[-1].main):
            return sections[-1], sections[:-1]
        return (line.column if self._lexicon.says_something(line.column.main) else Label()), sections

    def _known(self, line: Line) -> set[str]:
        """The line's stems that the question accounts for."""
        known = self._wanted.explained(line.stems) | self._hints.explained(line.stems)
        # Under the title "Subsidies", a row that opens "Subsidies to" says no more than one that does not.
        titled = {
            stem for subject in line.sheet.subjects[:1] if len(subject.main) == 1 for stem in subject.main
        }
        return known | ((line.sheet.setting.issuer | titled) & line.stems)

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
        return (distant if decisive else DISTANT_WORD) * (credit <= IN_PROSE)

    def _qualifiers(self, line: Line, name: Label, known: Set[str], is_item: bool) -> float:
        unasked = self._lexicon.qualifiers.intersection((*name.main, *line.column.main)) - known
        cost = UNASKED_QUALIFIER * min(len(unasked), 2)
        clash = self._lexicon.clash(self.term.metric, name.text if is_item else line.text)
        cost += OPPOSITE_QUALIFIER * bool(clash)
        if is_item:
            return cost
        cost += UNEXPLAINED_ASIDE * (1 - self._lexicon.share_known(name.aside, known))
        parents = {stem for label in line.sections if label is not name for stem in label.main}
        if self.words and all(word.stem in parents for word in self.words) and not line.total:
            cost += PART_OF_IT * self._adds_nothing(name, parents)
        around = {*line.family.main, *line.stems}
        earns = _SPENDING in self._sequence and _REVENUE in around and _COSTS.isdisjoint(around)
        return cost + OPPOSITE_QUALIFIER * earns

    def _pairs_found(self, line: Line) -> float:
        """The share of the metric's neighbouring words that are neighbours in a label or the title too."""
        asked = {pair for pair in pairwise(self._sequence) if _OPERATORS.isdisjoint(pair)}
        found = {*pairwise(stems(line.text)), *pairwise(stems(line.sheet.title))}
        return len(asked & found) / len(asked) if len(asked) > 1 else 0.0

    def _adds_nothing(self, name: Label, parents: Set[str]) -> bool:
        """Whether a row has only some of the words asked for, all of which its heading has too."""
        own = set(name.main)
        return not all(word.credit(own) for word in self.words) and parents >= own & set(self._sequence)

    def _standing(self, line: Line, name: Label, distance: float | None) -> float:
        """What separates lines that match the words equally well."""
        sheet, row = line.sheet, {*line.row.main, *name.main, *line.column.main}
        standing = (
            IS_TOTAL * (line.total and not self._lexicon.says_something(line.row.main))
            + HINT * min(3, sum(word.credit(line.stems) for word in self._hints.words if not word.filler))
            + SAME_PAIRS * self._pairs_found(line)
            + HINT / 2 * self._hints.coverage(sheet.title_stems)
            - UNEXPLAINED_TITLE * (1 - self._lexicon.share_known(list(sheet.title_stems), self._mentioned))
        )
        if distance is None:
            from_sections = sum(word.credit(line.stems) > word.credit(row) for word in self.words)
            standing += SAME_ORDER * _runs_through(line.row.main, self._sequence)
            standing -= IS_TOTAL * bool(line.row.main and not line.total and name is not line.row)
            standing -= UNNAMED_LINE * (not name) + IN_SECTION * from_sections
        if self.term.category:
            return standing
        if self._item:
            standing += self._item.standing(line, name, distance)
        elif sheet.primary:
            standing += MAIN_STATEMENT * (sheet.statement in ("income", "balance"))
        if not sheet.primary and not self._names:
            around = sheet.title_stems | sheet.heading_stems
            standing += OTHER_SCOPE * ((_WHOLE in around) - (_SEGMENT in around and not line.total))
        return standing


def _titled(line: Line) -> Label:
    """A chart's only series is named by the chart's title."""
    subjects = line.sheet.subjects
    return subjects[-1] if subjects and not line.text and line.sheet.modality == "chart" else Label()


def _runs_through(label: Stems, asked: Stems) -> bool:
    return bool(label) and any(asked[start : start + len(label)] == label for start in range(len(asked)))


def _proper_names(metric: str) -> set[str]:
    """Capitalised words, unless the metric is written as a title, and the name of a division."""
    named = {stem for word in _NAME.findall(metric) for stem in stems(word)}
    named = named if len(named) < len(set(stems(metric))) or len(named) == 1 else set()
    return named.union(*map(stems, _PART_OF_A_FIRM.findall(metric)))

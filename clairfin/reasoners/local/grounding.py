"""Binds a reading's terms to figures: each to its best line, and together to one table where they can be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from clairfin.finance.quantities import Quantity, agree
from clairfin.reasoners.local.catalogue import Catalogue
from clairfin.reasoners.local.expressions import Moment, Term
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.matching import Match, Matcher
from clairfin.reasoners.local.members import Group, category_fit, groups_in, untotalled_sections
from clairfin.reasoners.local.sheets import Fact, Line, Sheet
from clairfin.reasoners.local.timing import Timed, fact_at, facts_within

ACCEPTED = 0.55
"""The least score at which a line is taken for the metric."""
CONSIDERED = 0.2
TIED = 0.012
"""Lines that score this close, with different figures, cannot be told apart."""
SHEETS_SCORED = 14
LINES_KEPT = 60
ANCHORS_TRIED = 4
SAME_SHEET, ALIGNED, CORROBORATED = 0.05, 0.03, 0.015
SEPARATE_LINES = 0.04
CATEGORY_NAMED = 0.2
MEASURED = 0.03
BETTER_LINE_ALLOWANCE = 0.08
"""How much better a line without the period may match before the one with it is a near miss."""


@dataclass(frozen=True)
class Option:
    """A line, or a group of them, with its figures for each moment wanted."""

    match: Match
    facts: dict[Moment, tuple[Fact, ...]]
    fit: float
    score: float

    @property
    def line(self) -> Line:
        return self.match.line

    def figures(self) -> list[Fact]:
        return [fact for facts in self.facts.values() for fact in facts]

    def agrees_with(self, other: "Option") -> bool:
        ours, theirs = self.figures(), other.figures()
        return len(ours) == len(theirs) and all(
            _same_figure(a.quantity, b.quantity) for a, b in zip(ours, theirs, strict=True)
        )


def _same_figure(first: Quantity, second: Quantity) -> bool:
    """One table may print in brackets, or with no scale, what another does not."""
    first, second = (replace(each, value=abs(each.value)) for each in (first, second))
    return first.value == second.value or agree(first, second)


@dataclass(frozen=True)
class Binding:
    option: Option
    margin: float
    """Its lead over the best line with another figure."""
    others: tuple[Option, ...]

    @property
    def tied(self) -> bool:
        return self.margin < TIED

    @property
    def sound(self) -> bool:
        return self.option.score >= ACCEPTED and not self.tied


Wants = dict[Term, tuple[Moment, ...]]


class Grounder:
    """Looks for terms in some sheets, and remembers what it has scored."""

    def __init__(self, lexicon: Lexicon, sheets: Mapping[Catalogue, Sequence[Sheet]]) -> None:
        self._lexicon, self._sheets = lexicon, sheets
        self._matches: dict[Term, list[tuple[Match, Group | None]]] = {}

    def bind(self, terms: Iterable[Term]) -> dict[Term, Binding]:
        """A binding for each term that any line comes near."""
        wants: Wants = {}
        for term in terms:
            wants[term.subject] = (*wants.get(term.subject, ()), term.moment)
        slots = [slot for subject, moments in wants.items() for slot in self._slots(subject, moments)]
        slots = [(subject, options) for subject, options in slots if options]
        chosen = _chosen_together([options for _, options in slots])
        return {
            replace(subject, moment=moment): binding
            for (subject, _), binding in zip(slots, chosen, strict=True)
            if binding
            for moment in binding.option.facts
        }

    def nearest(self, term: Term) -> list[Fact]:
        """The latest figures of the lines that match best, whatever their period."""
        matches = (match for match, _ in self._scored(term.subject)[:2] if match.score >= ACCEPTED)
        return [timed.fact for match in matches if (timed := fact_at(match.line, Moment()))]

    def _slots(self, subject: Term, moments: tuple[Moment, ...]) -> list[tuple[Term, list[Option]]]:
        """One line for all the moments if there is a good one, else a line for each."""
        together = self._options(subject, moments)
        if len(moments) == 1 or subject.spread or any(moment.period is None for moment in moments):
            return [(subject, together)]
        apart = [self._options(subject, (moment,)) for moment in moments]
        if all(apart) and _share_a_name([options[0] for options in apart]):
            weakest = min(options[0].score for options in apart) - SEPARATE_LINES
            if not together or weakest > together[0].score:
                return [
                    (subject, [replace(o, score=o.score - SEPARATE_LINES) for o in each]) for each in apart
                ]
        return [(subject, together)]

    def _options(self, subject: Term, moments: tuple[Moment, ...]) -> list[Option]:
        scored, options = self._scored(subject), []
        for match, group in scored:
            found = _figures(subject, match.line, group, moments)
            if found is not None:
                fit = min(timed.fit for each in found for timed in each)
                facts = {m: tuple(t.fact for t in each) for m, each in zip(moments, found, strict=True)}
                shortfall = max(0.0, scored[0][0].score - match.score - BETTER_LINE_ALLOWANCE)
                measured = MEASURED * any(each[0].fact.quantity.error > 0 for each in found)
                options.append(Option(match, facts, fit, match.score - (1 - fit) - shortfall / 2 - measured))
        return sorted(options, key=lambda option: -option.score)

    def _scored(self, subject: Term) -> list[tuple[Match, Group | None]]:
        if subject not in self._matches:
            found = [
                each
                for catalogue, sheets in self._sheets.items()
                if not subject.documents or catalogue.id in subject.documents
                for each in self._in_sheets(Matcher(subject, self._lexicon, catalogue), sheets)
            ]
            self._matches[subject] = sorted(found, key=lambda pair: -pair[0].score)
        return self._matches[subject]

    def _in_sheets(self, matcher: Matcher, sheets: Sequence[Sheet]) -> list[tuple[Match, Group | None]]:
        found: list[tuple[Match | None, Group | None]] = []
        for sheet in sorted(sheets, key=matcher.promise, reverse=True)[:SHEETS_SCORED]:
            around = matcher.surroundings(sheet)
            if matcher.term.spread == "members":
                groups = groups_in(sheet, self._lexicon)
                found += [(self._as_group(matcher, group, around), group) for group in groups]
            elif matcher.term.spread == "parts":
                parts = untotalled_sections(sheet) if sheet.primary else []
                found += [(matcher.match(group.whole, around), group) for group in parts]
            elif matcher.term.category == "periods":
                found.append((matcher.match_sheet(sheet, around), None))
            else:
                found += [(matcher.match(line, around), None) for line in sheet.lines]
        likely = [(match, group) for match, group in found if match and match.score >= CONSIDERED]
        return sorted(likely, key=lambda pair: -pair[0].score)[:LINES_KEPT]

    def _as_group(self, matcher: Matcher, group: Group, around: list[float]) -> Match | None:
        match = matcher.match(group.whole, around)
        if match is None:
            return None
        named = category_fit(matcher.term.category, group, self._lexicon)
        # Of two sets that fit alike, the rows and the fuller one are more often meant.
        likelier = 0.02 * (not group.across) + 0.004 * min(len(group.members), 10)
        score = match.score + CATEGORY_NAMED * (named - 0.7) + likelier
        return replace(match, score=score, features=match.features | {"category_fit": named})


def _figures(
    subject: Term, line: Line, group: Group | None, moments: tuple[Moment, ...]
) -> list[list[Timed]] | None:
    """The figures for each moment, or None if any is lacking."""
    if group is not None:
        rows = [[fact_at(member, moment) for moment in moments] for member in group.members]
        whole = [[timed for timed in row if timed] for row in rows if all(row)]
        whole = _of_latest_period(whole) if moments[-1].period is None else whole
        return [list(column) for column in zip(*whole, strict=True)] if len(whole) > 1 else None
    if subject.spread:
        series = [facts_within(line, moment) for moment in moments]
        return series if all(len(each) > 1 for each in series) else None
    found = [timed for moment in moments if (timed := fact_at(line, moment))]
    distinct = len({timed.fact.id for timed in found}) == len(moments)
    return [[timed] for timed in found] if distinct else None


def _of_latest_period(rows: list[list[Timed]]) -> list[list[Timed]]:
    def year(row: list[Timed]) -> int:
        return (period.year or 0) if (period := row[-1].fact.period) else 0

    return [row for row in rows if year(row) == max(map(year, rows))]


def _share_a_name(options: list[Option]) -> bool:
    """Lines stand for one metric only if they are labelled alike, or each says just what was asked."""
    alike = len({(option.line.row.main, option.line.is_rate) for option in options}) == 1
    return alike or all(option.match.features["label_coverage"] > 0.9 for option in options)


def _chosen_together(slots: list[list[Option]]) -> list[Binding | None]:
    if not slots:
        return []
    trials = [_completed(anchor, slots[1:]) for anchor in slots[0][:ANCHORS_TRIED]]
    best = max(trials, key=lambda trial: sum(_among(o, _without(trial, i)) for i, o in enumerate(trial) if o))
    return [
        _binding(options, _without(best, index)) if best[index] else None
        for index, options in enumerate(slots)
    ]


def _without(trial: list[Option | None], index: int) -> list[Option]:
    return [option for other, option in enumerate(trial) if option and other != index]


def _completed(anchor: Option, slots: list[list[Option]]) -> list[Option | None]:
    trial: list[Option | None] = [anchor]
    for options in slots:
        chosen = [option for option in trial if option]
        trial.append(max(_unused(options, chosen), key=lambda option: _among(option, chosen), default=None))
    return trial


def _unused(options: list[Option], chosen: list[Option]) -> list[Option]:
    used = {
        fact.id for other in chosen if len(other.figures()) == len(other.facts) for fact in other.figures()
    }
    return [option for option in options if not used.issuperset(fact.id for fact in option.figures())]


def _among(option: Option, chosen: list[Option]) -> float:
    """An option's score, raised if it stands in the same table and row or column as the others chosen."""
    line = option.line
    neighbours = [other.line for other in chosen if other.line.sheet is line.sheet]
    aligned = any(
        (other.column == line.column and other.is_rate == line.is_rate)
        or (other.row == line.row and other.sections == line.sections)
        for other in neighbours
    )
    same_section = any(other.sections == line.sections for other in neighbours)
    return option.score + SAME_SHEET * bool(neighbours) + ALIGNED * aligned + ALIGNED / 2 * same_section


def _binding(options: list[Option], chosen: list[Option]) -> Binding:
    free = _unused(options, chosen)[:12]

    def standing(option: Option) -> float:
        echoes = {o.line.sheet for o in free if o.score >= ACCEPTED and o.agrees_with(option)} - {
            option.line.sheet
        }
        return _among(option, chosen) + CORROBORATED * min(len(echoes), 2)

    standings = [(standing(option), option) for option in free]
    (top, best), *rest = sorted(standings, key=lambda pair: -pair[0])
    document = best.line.sheet.setting.document
    # Another document's figure is a second reading, which the ledger weighs, and not a rival line.
    rivals = (s for s, o in rest if o.line.sheet.setting.document == document and not o.agrees_with(best))
    return Binding(best, min(top - next(rivals, 0.0), 0.5), tuple(option for _, option in rest))

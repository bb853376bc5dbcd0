"""Binds a reading's terms to figures: each to its best line, and together to one table where they can be."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from clairfin.finance.periods import time_order
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.aliases import StandIns, near_in_meaning
from clairfin.reasoners.local.catalogue import Catalogue
from clairfin.reasoners.local.expressions import Moment, Term
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.matching import Match, Matcher
from clairfin.reasoners.local.members import Group, category_fit, groups_in, untotalled_sections
from clairfin.reasoners.local.options import ACCEPTED, Binding, Option, chosen_together
from clairfin.reasoners.local.sheets import Fact, Line, Sheet
from clairfin.reasoners.local.timing import Timed, fact_at, facts_within, stands_among_quarters

CONSIDERED = 0.2
SHEETS_SCORED = 14
LINES_KEPT = 60
LINES_REREAD = 4
"""How many of the best lines are looked at again for words that are near in meaning to missing ones."""
SEPARATE_LINES = 0.04
CATEGORY_NAMED = 0.2
A_QUARTER = 0.5
MEASURED = 0.03
OLDER_DOCUMENT = 0.02
BETTER_LINE_ALLOWANCE = 0.08
"""How much better a line without the period may match before the one with it is a near miss."""

Scored = list[tuple[Match, Group | None]]
Wants = dict[Term, tuple[Moment, ...]]


class Grounder:
    """Looks for terms in some sheets, and remembers what it has scored."""

    def __init__(self, lexicon: Lexicon, sheets: Mapping[Catalogue, Sequence[Sheet]], shelf: Shelf) -> None:
        self._lexicon, self._sheets, self._shelf = lexicon, sheets, shelf
        dates = sorted({_reported(catalogue) for catalogue in sheets}, reverse=True)
        self._ages = {catalogue.id: min(dates.index(_reported(catalogue)), 3) for catalogue in sheets}
        self._matches: dict[Term, Scored] = {}

    def bind(self, terms: Iterable[Term]) -> dict[Term, Binding]:
        """A binding for each term that any line comes near."""
        wants: Wants = {}
        for term in terms:
            wants[term.subject] = (*wants.get(term.subject, ()), term.moment)
        slots = [slot for subject, moments in wants.items() for slot in self._slots(subject, moments)]
        slots = [(subject, options) for subject, options in slots if options]
        chosen = chosen_together([options for _, options in slots])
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
                age = OLDER_DOCUMENT * self._ages[match.line.sheet.setting.document]
                doubts = (
                    self._is_a_quarter(subject, match.line, facts) * A_QUARTER
                    + 1
                    - fit
                    + shortfall / 2
                    + measured
                    + age
                )
                options.append(Option(match, facts, fit, match.score - doubts))
        return sorted(options, key=lambda option: -option.score)

    def _is_a_quarter(self, subject: Term, line: Line, facts: Mapping[Moment, tuple[Fact, ...]]) -> bool:
        """Whether a flow asked for a year was found under a bare date, in a line dated each quarter."""
        item = self._lexicon.item(subject.metric)
        flows = item.statement in ("income", "cash_flow") if item else self._lexicon.is_flow(subject.metric)
        yearly = [
            f
            for moment, found in facts.items()
            for f in found
            if moment.period and moment.period.months == 12
        ]
        return flows and not subject.spread and any(stands_among_quarters(line, fact) for fact in yearly)

    def _scored(self, subject: Term) -> Scored:
        if subject not in self._matches:
            found = [
                each
                for catalogue, sheets in self._sheets.items()
                if not subject.documents or catalogue.id in subject.documents
                for each in self._in_document(subject, catalogue, sheets)
            ]
            self._matches[subject] = sorted(found, key=lambda pair: -pair[0].score)
        return self._matches[subject]

    def _in_document(self, subject: Term, catalogue: Catalogue, sheets: Sequence[Sheet]) -> Scored:
        stand_ins = catalogue.stand_ins(subject.metric)
        scored = self._in_sheets(Matcher(subject, self._lexicon, catalogue, stand_ins), sheets)
        nearest = [match for match, _ in scored[:LINES_REREAD]]
        if not nearest or not nearest[0].missing:
            return scored
        missing = {stem for match in nearest for stem in match.missing}
        labels = [match.line.text for match in nearest]
        if near := near_in_meaning(subject.metric, missing, labels, self._shelf.library.embed):
            return self._in_sheets(
                Matcher(subject, self._lexicon, catalogue, _merged(stand_ins, near)), sheets
            )
        return scored

    def _in_sheets(self, matcher: Matcher, sheets: Sequence[Sheet]) -> Scored:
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
        return replace(match, score=score)


def _merged(first: StandIns, second: StandIns) -> StandIns:
    return {stem: [*first.get(stem, ()), *second.get(stem, ())] for stem in first | second}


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


def _reported(catalogue: Catalogue) -> tuple[int, int, int]:
    setting = catalogue.setting
    return time_order(setting.period, setting.calendar) if setting.period else (0, 0, 0)

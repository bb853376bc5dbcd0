"""The figures of a passage, each with its period, status, role and the words that name it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from clairfin.documents.model import Passage, Profile, Status
from clairfin.documents.sentences import sentence_spans
from clairfin.facts.prose.figure_phrases import Phrase, Role, is_share, phrases_of
from clairfin.facts.prose.grammar import FIGURE, PERIOD, Span, overwrite, pattern
from clairfin.facts.prose.sentence_periods import Dating, period_mentions
from clairfin.finance.figures import Figure, find_figures, settled_in_prose
from clairfin.finance.periods import Period, with_year

# Cues in the words that lead up to a figure, and in those right after it.
_STATUS_BEFORE: dict[Status, str] = {
    "target": r"\btarget(?:ed|s)?(?: \w+){0,3} (?:of|at|is|was|to)\b(?!.*\b(?:was|were)\b)"
    r"|\baims? (?:to|for|at)\b|\b(?:targets|goals?|objectives?) (?:include|are|is)\b|\bis targeting\b",
    "budget": r"\bbudgeted\b|\bbudget (?:estimates?|allocation|provision)\b",
    "forecast": r"\b(?:expect|project|anticipat|forecast|predict)(?:e?[ds]|e)? (?:\w+ ){0,8}?(?:to|at|that)\b"
    r"|\b(?:we|staff) (?:\w+ly )?(?:expect|project|anticipate|forecast)\b|\bwill\b"
    r"|\b(?:projected|forecast(?:ed)?) (?!benefit)|\b(?:set|likely|on track|poised) to\b"
    r"|\b(?:guidance|outlook|projection) (?:of|is)\b",
    "estimate": r"\bestimated (?:at|to)\b|\ban estimated\s*$"
    r"|\bestimated growth of $|\bestimates? (?:that|of|at)\b",
    "provisional": r"\b(?:provisional|preliminary)(?:ly)?\b",
    "revised": r"\brevised (?:\w+ )?(?:to|at|estimates?)\b",
}
_BEFORE = {status: pattern(source) for status, source in _STATUS_BEFORE.items()}
_AFTER: dict[Status, str] = {
    "target": r"(?:\w+ )?(?:target|objective|goal)\b",
    "budget": r"(?:(?:was|is|has been) )?budgeted\b",
    "forecast": r"(?:(?:is|was) )?(?:projected|forecast|expected (?:in|for|by))\b",
}
_AFTER_PATTERNS = {status: pattern(rf"\s*{source}") for status, source in _AFTER.items()}
_AT_PRESENT = pattern(r"\b(?:currently(?: at)?|the current|now at) $")
_TENSED = pattern(r"\b(?:was|were|is|are|ha[sd]|have|rose|fell|grew|\w+ed)\b")
_BRACKETED = pattern(r"\([^)]*$")
LONGEST_SENTENCE, MOST_FIGURES = 1500, 30
LONGEST_NAME = 24
SHORTEST_MODEL_NUMBER = 3
_NAME_BEFORE = re.compile(r"(?:(?<=[\w,] )[A-Z][a-z]+|\b[A-Z][A-Z&]+) $")
_MEASURE_AFTER = pattern(r" (years|months|weeks|hours|square (?:feet|met(?:re|er)s)|acres|hectares|miles)\b")
_CODE_NAME = re.compile(r"\d[A-Z]")
_CITATION = pattern(r"\b(?:vol|no|pp?)\.? ?(?:\d+[-–])?$")
_CONTINUES = pattern(
    r"(?:this|these|that|it|they|of (?:this|these|which)|the (?:in|de)crease|the (?:rise|fall))\b"
)


@dataclass(frozen=True, slots=True)
class ProseFigure:
    """All offsets are within the passage."""

    figure: Figure
    """As printed: "fell by 5 percent" holds 5."""
    period: Period | None
    status: Status
    role: Role
    direction: int
    """1 or -1 where its clause says that something rose or fell."""
    restated: bool
    """Whether it only gives the figure before it in other terms."""
    sentence: Span
    name: tuple[Span, ...]
    """The words that say what it measures."""
    foreign: tuple[Span, ...]
    """Words among those that belong to another figure, as "state" does to X in "federal and state taxes of X
    and Y"."""
    opening: Span
    """The words before its sentence's first figure, which often say what all of them are about."""
    family: int
    """Shared by the figures that describe one metric: its level, its change and its base."""
    topic: Period | None = None
    """The dated period that its sentence is about, or else the last such of its paragraph."""
    relative: str = ""
    """Words such as "a quarter earlier", where its sentence has no period to count them from."""

    @property
    def signed_value(self) -> Decimal:
        """Negative for the size of a fall."""
        fell = self.role == "change" and self.direction < 0
        return -abs(self.figure.value) if fell else self.figure.value


def prose_figures(passage: Passage, profile: Profile) -> tuple[ProseFigure, ...]:
    """Those that the document's notation leaves in doubt are left out."""
    found = _figures(passage.text, profile.period)
    settled = (settled_in_prose(passage.text, each.figure, profile.notation) for each in found)
    return tuple(
        each if figure == each.figure else replace(each, figure=figure)
        for each, figure in zip(found, settled, strict=True)
        if figure
    )


@lru_cache(maxsize=8192)
def _figures(text: str, own: Period | None) -> tuple[ProseFigure, ...]:
    figures = [_measured(text, each) for each in find_figures(text) if not _is_part_of_a_name(text, each)]
    if not figures:
        return ()
    found: list[ProseFigure] = []
    carried: Period | None = None
    topic: Period | None = None
    seen: set[Period] = set()
    for sentence in map(Span._make, sentence_spans(text)):
        words = sentence.of(text)
        inside = [_moved(figure, -sentence.start) for figure in figures if sentence.holds(figure.start)]
        if len(words) > LONGEST_SENTENCE or len(inside) > MOST_FIGURES:
            found += [_unread(_moved(figure, sentence.start), sentence) for figure in inside]
            continue
        masked = overwrite(words, [Span(figure.start, figure.end) for figure in inside], FIGURE)
        mentions = period_mentions(masked, own)
        masked = overwrite(masked, [mention.span for mention in mentions], PERIOD)
        phrases = phrases_of(masked, inside)
        today = _today(own, seen)
        dating = Dating(masked, phrases, mentions, carried if _CONTINUES.match(words) else None, today)
        carried = dating.main_period()
        topic = carried if carried and carried.year else topic
        for phrase in phrases:
            status = _status(masked, phrase, phrases[0])
            period = dating.period(phrase)
            if today and period and period.month and not period.year and status == "actual":
                period = with_year(period, today)
            placed = _placed(phrase, phrases[0], sentence, period, status)
            found.append(
                placed
                if period and period.year
                else replace(placed, topic=topic, relative=dating.relative(phrase))
            )
        dated = {m.period for m in mentions if m.period and not (m.term or m.base)}
        seen = dated or seen
    return tuple(found)


def _is_part_of_a_name(text: str, figure: Figure) -> bool:
    """As in "the CSI 300", "Article 160", "the 787 programme", "vol 37" and "4K"."""
    digits, start = text[figure.start : figure.end], max(0, figure.start - LONGEST_NAME)
    model = len(digits) >= SHORTEST_MODEL_NUMBER and text.endswith(" the ", 0, figure.start)
    if _CODE_NAME.fullmatch(digits) or _CITATION.search(text, start, figure.start):
        return True
    return digits.isdigit() and (model or bool(_NAME_BEFORE.search(text, start, figure.start)))


def _measured(text: str, figure: Figure) -> Figure:
    """A bare number takes the unit of time or size that follows it."""
    found = _MEASURE_AFTER.match(text, figure.end)
    if found is None or figure.unit.currency or figure.unit.measure or is_share(figure):
        return figure
    return replace(figure, unit=replace(figure.unit, measure=found[1].lower()), end=found.end())


def _unread(figure: Figure, sentence: Span) -> ProseFigure:
    """A figure in a run of text too long to be a sentence, such as a table that was not found."""
    nothing = Span(figure.start, figure.start)
    return ProseFigure(figure, None, "actual", "level", 0, False, sentence, (), (), nothing, figure.start)


def _moved(figure: Figure, by: int) -> Figure:
    return replace(figure, start=figure.start + by, end=figure.end + by)


def _placed(
    phrase: Phrase, first: Phrase, sentence: Span, period: Period | None, status: Status
) -> ProseFigure:
    def moved(spans: list[Span]) -> tuple[Span, ...]:
        return tuple(Span(start + sentence.start, end + sentence.start) for start, end in spans)

    return ProseFigure(
        figure=_moved(phrase.figure, sentence.start),
        period=period,
        status=status,
        role="change" if phrase.earlier_change else phrase.role,
        direction=phrase.direction,
        restated=phrase.restates,
        sentence=sentence,
        name=moved(phrase.name),
        foreign=moved(phrase.foreign),
        opening=Span(sentence.start, sentence.start + first.figure.start),
        family=phrase.root.figure.start + sentence.start,
    )


def _status(masked: str, phrase: Phrase, first: Phrase) -> Status:
    for status, cue in _AFTER_PATTERNS.items():
        if cue.match(masked, *phrase.tail):
            return status
    if _AT_PRESENT.search(masked, *phrase.lead):
        return "actual"
    for status, cue in _BEFORE.items():
        if cue.search(masked, *phrase.lead):
            return status
    if phrase.role == "base":
        return "actual"
    if phrase.head:
        return _status(masked, phrase.head, first)
    # "Aims to cut waste by X and raise output to Y" has two targets.
    goes_on = (
        phrase is not first and phrase.clause == first.clause and not _TENSED.search(masked, *phrase.lead)
    )
    opening = _status(masked, first, first) if goes_on and not _BRACKETED.search(masked, *phrase.lead) else ""
    return opening if opening in ("target", "forecast") else "actual"


def _today(own: Period | None, seen: set[Period]) -> Period | None:
    """The month from which a bare "May" is counted back, unless the paragraph has turned to another year."""
    if own is None or not own.year or not own.month or own.fiscal:
        return None
    years = {with_year(each, own).year if each.month and not each.year else each.year for each in seen}
    return own if not years or years & {own.year, None} else None

"""Matches the figures that sentences state to an operand's metric, period, unit and role."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from clairfin.documents.model import Status
from clairfin.documents.prose.figures import ProseFigure, prose_figures
from clairfin.documents.prose.grammar import FALL, MOVEMENT, RISE, Span, pattern
from clairfin.documents.prose.phrases import is_share
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.periods import Period, period_fit
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.matching import fit, surplus, wanted_in_prose
from clairfin.reasoners.local.prose.sentences import Paragraph, Sentence, years_in
from clairfin.reasoners.local.prose.words import stems_of, tokens_in
from clairfin.reasoners.protocol import Candidates
from clairfin.state.claims import Operand
from clairfin.state.evidence import Pick, change_id, figure_id

Kind = Literal["", "percent", "amount", "money", "count", "duration"]

# A sentence never names a metric as exactly as a row label does.
BEST_CONFIDENCE = 0.92
LEAST_CONFIDENCE = 0.55
LEAST_RIVAL = 0.3
TIE = 0.02
# "Rural inflation" and "urban inflation" both fit "inflation", and neither is it.
TIE_OF_PARTS, NAMES_A_PART = 0.06, 0.65
MOST_PICKS = 3
# The credit for a word of the metric, by where it stands.
IN_SENTENCE, IN_ANOTHER_NAME, NEARBY, IN_PARAGRAPH, IN_IDENTITY = 0.8, 0.6, 0.65, 0.5, 0.9
# What each doubt takes off the confidence.
COVERAGE_COST, MISSING_COST, SURPLUS_COST, PERIOD_COST, BASIS_COST = 0.7, 0.3, 0.25, 0.3, 0.4

_CHANGE = pattern(
    rf"^(?:the )?(?:(?:net|total|percent(?:age)?) )?(?:(?P<fall>{FALL})|{RISE}|change) (?:in|of|from) "
    r"|\b(?P<growth>growth)(?: rate)?\b"
)
_STATUSES: dict[Status, str] = {
    "budget": r"\bbudget(?:ed)?\b",
    "target": r"\b(?:target|goal|objective)",
    "forecast": r"\b(?:expect|project(?:ed|ion|s?\b)|forecast|anticipat|outlook|guidance|will\b|plan(?:ned|s? to))",
    "estimate": r"\bestimat",
}
_STATUS_CUES = {status: pattern(source) for status, source in _STATUSES.items()}
_AHEAD = frozenset({"budget", "target", "forecast"})
_KINDS: dict[Kind, str] = {
    "percent": r"%|\bper ?cent|\b(?:rate|margin|proportion|inflation|yield|ownership|stake|weight|what share)\b",
    "duration": r"\bhow long\b|\b(?:duration|useful li[fv]es?|(?:what|remaining|amortization|vesting) period)\b",
    "count": r"\bhow many\b(?! (?:dollars|euros|pounds|millions?|billions?|thousands?|times))|\bnumber of\b",
    "money": r"\b(?:amount|expenses?|costs?|revenues?|sales|income|value|cash|price|dollars)\b",
}
_KIND_CUES = {kind: pattern(source) for kind, source in _KINDS.items()}
_DURATIONS = ("year", "month", "week", "day")


@dataclass(frozen=True)
class Sought:
    """What a figure must be to serve as an operand."""

    operand: Operand
    question: str
    topic: str
    change: bool
    fall: bool
    """Whether the size of a fall is asked for, which is then positive."""
    growth: bool
    kind: Kind
    status: Status


@dataclass(frozen=True)
class _Match:
    pick: Pick
    figure: Figure
    period: Period | None


def choose_figures(
    operand: Operand, candidates: Candidates, paragraphs: list[Paragraph], lexicon: Lexicon
) -> tuple[list[Pick], list[Pick]]:
    """The picks for one operand, and the rivals."""
    sought = _sought(operand, candidates)
    within = [each for each in paragraphs if not operand.documents or each.source.id in operand.documents]
    found = [match for paragraph in within for match in _matches(sought, paragraph, lexicon)]
    matches = sorted(found, key=lambda match: -match.pick.confidence)
    if not matches:
        return [], []
    best = matches[0]
    same = [match for match in matches if _same_figure(match.figure, best.figure)]
    others = [match for match in matches if match not in same]
    margin = best.pick.confidence - (others[0].pick.confidence if others else 0.0)
    tie = TIE_OF_PARTS if best.pick.features["label_coverage"] < NAMES_A_PART else TIE
    if best.pick.confidence < LEAST_CONFIDENCE or margin < tie or operand.many:
        return [], [match.pick for match in matches[:MOST_PICKS]]
    picks = [match.pick for match in same if match.pick.confidence >= LEAST_CONFIDENCE][:MOST_PICKS]
    return (
        [pick.but(features=pick.features | {"margin": margin}) for pick in picks],
        [match.pick for match in others[:MOST_PICKS]],
    )


def _same_figure(first: Figure, second: Figure) -> bool:
    return (abs(first.value), first.unit.scale) == (abs(second.value), second.unit.scale)


def _sought(operand: Operand, candidates: Candidates) -> Sought:
    metric, question = operand.metric, candidates.question
    change = _CHANGE.search(metric)
    growth = bool(change and (change["growth"] or change[0].lower().startswith("growth")))
    asked: Iterator[Status] = (status for status, cue in _STATUS_CUES.items() if cue.search(metric))
    status = next(asked, "actual")
    looked_up = all(each.formulas == [operand.name] for each in candidates.claim.approaches[:1])
    if status == "actual" and looked_up and _STATUS_CUES["forecast"].search(question):
        status = "forecast"
    return Sought(
        operand=operand,
        question=question,
        topic=_CHANGE.sub(" ", metric),
        change=bool(change),
        fall=bool(change and change["fall"]),
        growth=growth,
        kind="percent" if growth else _kind(operand, candidates, question if looked_up else metric),
        status=status,
    )


def _kind(operand: Operand, candidates: Candidates, words: str) -> Kind:
    noted = candidates.claim.notes.get("kind")
    noted = noted.get(operand.name) if isinstance(noted, dict) else None
    if noted == "percent":
        return "percent"
    kinds: Iterator[Kind] = (kind for kind, cue in _KIND_CUES.items() if cue.search(words))
    kind = next(kinds, "")
    return "amount" if noted == "amount" and kind in ("", "percent") else kind


def _matches(sought: Sought, paragraph: Paragraph, lexicon: Lexicon) -> Iterator[_Match]:
    source = paragraph.source
    wanted = wanted_in_prose(sought.topic, lexicon, source.identity)
    if wanted.coverage(paragraph.surroundings | source.identity) < LEAST_CONFIDENCE:
        return
    stated = prose_figures(paragraph.passage, source.document.profile)
    given = find_figures(sought.question)
    for each in stated:
        if any(_same_figure(each.figure, figure) for figure in given):
            continue
        sentence = next(found for found in paragraph.sentences if found.span == each.sentence)
        scored = _scored(sought, each, stated, sentence, lexicon)
        if scored and scored[0] >= LEAST_RIVAL:
            signed = each.signed_value != each.figure.value and not sought.fall
            id = (change_id if signed else figure_id)(source.id, paragraph.passage.id, each.figure.start)
            pick = Pick(
                operand=sought.operand.name,
                evidence=id,
                confidence=round(scored[0], 3),
                stance="hedge" if each.status in _AHEAD else "fact",
                features=scored[1],
            )
            yield _Match(pick, each.figure, each.period)


def _scored(
    sought: Sought, stated: ProseFigure, others: tuple[ProseFigure, ...], sentence: Sentence, lexicon: Lexicon
) -> tuple[float, dict[str, float]] | None:
    paragraph = sentence.paragraph
    text, identity = paragraph.text, paragraph.source.identity
    name = tokens_in(text, stated.name, stated.foreign)
    words = " ".join(token.word for token in name)
    timely = _period_fit(sought.operand.period, stated, sentence)
    basis = _role_fit(sought, stated, words) * _kind_fit(sought.kind, stated.figure, text)
    basis *= _status_fit(sought, stated, sentence)
    if not timely or not basis or lexicon.vocabulary.clash(sought.topic, words):
        return None
    wanted, named = wanted_in_prose(sought.topic, lexicon, identity), stems_of(name)
    theirs = [span for other in others if other.family != stated.family for span in other.name]
    free = stems_of(tokens_in(text, [sentence.span], [*theirs, *stated.foreign]))
    found = fit(
        wanted,
        [
            (named, 1.0),
            (named | free, IN_SENTENCE),
            (sentence.stems, IN_ANOTHER_NAME),
            (sentence.nearby, NEARBY),
            (paragraph.surroundings, IN_PARAGRAPH),
            (identity, IN_IDENTITY),
        ],
    )
    asked = lexicon.wanted(sought.question).explained(named) | wanted.explained(named)
    extra = surplus(name, asked, lexicon, identity) + _in_a_cause(stated, sentence, sought)
    confidence = BEST_CONFIDENCE - (
        COVERAGE_COST * (1 - found.coverage)
        + MISSING_COST * found.missing
        + SURPLUS_COST * min(extra, 1.5)
        + PERIOD_COST * (1 - timely)
        + BASIS_COST * (1 - basis)
    )
    features = {"coverage": found.coverage, "label_coverage": 1 / (1 + extra), "period_fit": timely}
    return confidence, features | {"basis_fit": basis, "missing_words": found.missing, "in_prose": 1.0}


def _in_a_cause(stated: ProseFigure, sentence: Sentence, sought: Sought) -> float:
    """A figure in a later clause is more often a part of something than the whole of it."""
    opening = Span(sentence.span.start, min(span.start for span in stated.name))
    return 0.15 if opening.of(sentence.paragraph.text).strip() else 0.0


def _period_fit(asked: Period | None, stated: ProseFigure, sentence: Sentence) -> float:
    source = sentence.paragraph.source
    own, found = source.own_period, stated.period
    if asked is None:
        earlier = bool(found and found.year and own and own.year and found.year < own.year)
        return 0.5 if stated.role == "base" else 0.8 if earlier else 1.0
    if found is not None:
        fits = period_fit(asked, found, source.document.profile.calendar)
        if fits == "unknown":
            return 0.6 if found.year in (None, asked.year) else 0.0
        return {"exact": 1.0, "compatible": 0.95, "different": 0.0}[fits]
    if stated.role == "base":
        return 0.0
    paragraph = sentence.paragraph
    scopes = (paragraph.text[: sentence.span.end], paragraph.lead_in, *paragraph.passage.headings[-1:])
    years = next(filter(None, map(years_in, scopes)), {own.year} if own and own.year else set())
    if years and asked.year == max(years):
        return 0.7
    return 0.3 if asked.year in years or (own and asked.year == own.year) else 0.0


def _role_fit(sought: Sought, stated: ProseFigure, name: str) -> float:
    named_growth = "growth" in name.split() and is_share(stated.figure)
    if stated.role == "bound":
        return 0.3
    if not sought.change:
        moves = MOVEMENT.search(sought.topic)
        return 1.0 if stated.role != "change" else 0.8 if moves else 0.0
    if sought.growth and named_growth:
        return 1.0 if stated.figure.unit.scale == "percent" else 0.0
    if stated.role != "change" or (sought.fall and stated.direction > 0):
        return 0.0
    # "Rose by $4 million, or 8%" is first of all an amount.
    return 0.85 if is_share(stated.figure) and sought.kind != "percent" else 1.0


def _kind_fit(kind: Kind, figure: Figure, text: str) -> float:
    unit = figure.unit
    following = text[figure.end :].lstrip(" -")
    lasts = unit.measure.startswith(_DURATIONS) or following.startswith(_DURATIONS)
    if kind == "duration" or lasts:
        return 1.0 if kind == "duration" and lasts else 0.4 if kind in ("", "count") else 0.0
    if is_share(figure):
        return {"percent": 1.0, "": 0.9, "money": 0.2}.get(kind, 0.0)
    if unit.currency:
        return {"percent": 0.1, "count": 0.0}.get(kind, 1.0)
    if kind == "count":
        return 1.0
    return {"percent": 0.2, "money": 0.8 if unit.scale else 0.2}.get(kind, 0.9)


def _status_fit(sought: Sought, stated: ProseFigure, sentence: Sentence) -> float:
    if sought.status == stated.status:
        return 1.0
    if sought.status == "actual":
        return 0.95 if stated.status not in _AHEAD or sought.kind == "duration" else 0.0
    if _STATUS_CUES[sought.status].search(sentence.text) and stated.role != "base":
        return 0.85
    return 0.7 if stated.status in _AHEAD | {"estimate"} and sought.status != "target" else 0.0

"""Chooses, among the figures that sentences state, the one for an operand."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from clairfin.facts.ids import change_id, figure_id
from clairfin.facts.prose.figures import ProseFigure, prose_figures
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.periods import time_order
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.matching import MODIFIER_COST
from clairfin.reasoners.local.prose.naming import figure_features
from clairfin.reasoners.local.prose.odds import Contender, ranked
from clairfin.reasoners.local.prose.sentences import Paragraph
from clairfin.reasoners.local.prose.sought import AHEAD, Sought, sought_for
from clairfin.reasoners.local.prose.topics import topic_of
from clairfin.state.claims import Claim, Operand
from clairfin.state.evidence import Choice, Pick

LEAST_CHANCE = 0.4
LEAST_MARGIN = 0.15
"""Where "rural inflation" and "urban inflation" both fit "inflation", neither is it."""
SAME_METRIC = 1.0
"""How near in merit the figures of one series are."""
LEAST_COVERAGE, LEAST_NEARBY = 0.3, 0.15
A_PART = 0.75
"""The most confidence that "catering revenue" earns as "revenue", so that a line for the whole prevails."""
MOST_PICKS = 3
FAR_BEHIND = 0.2

_Match = Contender[ProseFigure]


def choose_stated(
    operand: Operand, claim: Claim, shelf: Shelf, paragraphs: list[Paragraph], lexicon: Lexicon
) -> Choice:
    sought = sought_for(operand, claim)
    if operand.many and not sought.over_time:
        return Choice()
    within = [each for each in paragraphs if not operand.documents or each.source.id in operand.documents]
    found = [match for paragraph in within for match in _matches(sought, paragraph, lexicon)]
    if operand.many:
        return Choice(picks=_series(sought, found, shelf))
    matches = ranked(found, claim.text, shelf)
    if not matches or not _is_sure(matches[0]):
        return Choice(rivals=[_pick(sought, match) for match in matches[:MOST_PICKS]])
    same = [match for match in matches if match.says == matches[0].says and _is_sure(match)]
    others = [match for match in matches if match.says != matches[0].says]
    return Choice(
        picks=[_pick(sought, match) for match in same[:MOST_PICKS]],
        rivals=[_pick(sought, match) for match in others[:MOST_PICKS]],
    )


def _is_sure(match: _Match) -> bool:
    return match.chance >= LEAST_CHANCE and match.margin >= LEAST_MARGIN


def _series(sought: Sought, found: list[_Match], shelf: Shelf) -> list[Pick]:
    """The figures that one sentence gives for the metric in different periods. They are no rivals."""
    alike = [replace(each, says=each.sentence.text, features=each.features | {"behind": 0}) for each in found]
    matches = ranked(alike, sought.question, shelf)
    if not matches or not _is_sure(matches[0]):
        return []
    best = matches[0]
    members = [m for m in matches if m.sentence is best.sentence and m.merit >= best.merit - SAME_METRIC]
    periods = {each.answer.period: each for each in members if each.answer.period}
    if len(periods) < 2 or len(periods) != len(members):
        return []
    calendar = best.sentence.paragraph.source.document.profile.calendar
    return [_pick(sought, periods[each]) for each in sorted(periods, key=lambda p: time_order(p, calendar))]


def _size(figure: Figure) -> tuple[Decimal, str]:
    return abs(figure.value), figure.unit.scale


def _matches(sought: Sought, paragraph: Paragraph, lexicon: Lexicon) -> Iterator[_Match]:
    source = paragraph.source
    topic = topic_of(sought.topic, lexicon, source)
    if topic.coverage(paragraph.surroundings | source.identity) < LEAST_COVERAGE:
        return
    stated = prose_figures(paragraph.passage, source.document.profile)
    given = {_size(figure) for figure in find_figures(sought.question)}
    for sentence in paragraph.sentences:
        figures = [each for each in stated if each.sentence == sentence.span and each.name]
        if not figures or topic.coverage(sentence.whole | sentence.nearby) < LEAST_NEARBY:
            continue
        weighed = [
            (each, features)
            for each in figures
            if _size(each.figure) not in given
            and (features := figure_features(sought, topic, each, figures, sentence, lexicon))
        ]
        closest = max((features["named"] + features["closeness"] for _, features in weighed), default=0.0)
        for each, features in weighed:
            behind = {"behind": max(features["named"] + features["closeness"] - closest, -FAR_BEHIND)}
            yield Contender("figure", each, _size(each.figure), sentence, features | behind)


def _pick(sought: Sought, match: _Match) -> Pick:
    stated, paragraph = match.answer, match.sentence.paragraph
    signed = stated.signed_value != stated.figure.value and not sought.fall
    is_a_part = match.features["brief_surplus"] >= MODIFIER_COST
    point_at = change_id if signed else figure_id
    return Pick(
        operand=sought.operand.name,
        evidence=point_at(paragraph.source.id, paragraph.passage.id, stated.figure.start),
        confidence=min(match.confidence, A_PART) if is_a_part else match.confidence,
        stance="hedge" if stated.status in AHEAD else "fact",
        features=match.shown,
    )

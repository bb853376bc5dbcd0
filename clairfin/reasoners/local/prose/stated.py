"""Matches the figures that sentences state to an operand, by the words that name each of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clairfin.documents.prose.figures import ProseFigure, prose_figures
from clairfin.finance.figures import Figure, find_figures
from clairfin.finance.periods import time_order
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.matching import (
    Fit,
    Topic,
    fit,
    interposed,
    names_another,
    surplus,
    topic_of,
)
from clairfin.reasoners.local.prose.sentences import Paragraph, Sentence
from clairfin.reasoners.local.prose.sought import AHEAD, Sought, sought_for
from clairfin.reasoners.local.prose.words import Token, stems_of, tokens_in
from clairfin.state.claims import Claim, Operand
from clairfin.state.evidence import Choice, Pick, change_id, figure_id

# By the number of a metric's content words. The fewer it has, the likelier that a sentence means another.
BEST_CONFIDENCE = (0.9, 0.92, 0.92, 0.95)
MOST_SURPLUS = (1.5, 1.5, 0.75, 0.5)
ROUNDABOUT_COST = (0.09, 0.09, 0.06, 0.0)
LEAST_CONFIDENCE = 0.6
LEAST_RIVAL = 0.3
LEAST_COVERAGE = 0.5
LEAST_NAMED = 0.15
MOST_PICKS = 3
TIE, SAME_METRIC = 0.02, 0.05
# "Rural inflation" and "urban inflation" both fit "inflation", and neither is it.
TIE_OF_PARTS, NAMES_A_PART = 0.06, 0.65
# The credit for a word of the metric, by where it stands.
IN_SENTENCE, IN_ANOTHER_NAME, NEARBY, IN_PARAGRAPH, IN_IDENTITY = 0.8, 0.35, 0.65, 0.5, 0.9
# What each doubt takes off the confidence.
COVERAGE_COST, SURPLUS_COST, PERIOD_COST, BASIS_COST = 0.6, 0.22, 0.3, 0.4
MISSING_WORD_COST, NEXT_MISSING_COST, LATER_CLAUSE_COST = 0.12, 0.3, 0.03
NEAR = 8
_OBLIQUE = frozenset({"of", "on", "to", "for", "and"})


@dataclass(frozen=True)
class _Match:
    pick: Pick
    stated: ProseFigure
    sentence: Sentence

    @property
    def figure(self) -> Figure:
        return self.stated.figure


def choose_stated(operand: Operand, claim: Claim, paragraphs: list[Paragraph], lexicon: Lexicon) -> Choice:
    sought = sought_for(operand, claim)
    within = [each for each in paragraphs if not operand.documents or each.source.id in operand.documents]
    found = [match for paragraph in within for match in _matches(sought, paragraph, lexicon)]
    matches = sorted(found, key=lambda match: -match.pick.confidence)
    if not matches:
        return Choice()
    best = matches[0]
    if operand.many:
        return Choice(picks=_series(best, matches) if sought.over_time else [])
    same = [match.pick for match in matches if _same_figure(match.figure, best.figure)]
    others = [match.pick for match in matches if not _same_figure(match.figure, best.figure)]
    margin = best.pick.confidence - (others[0].confidence if others else 0.0)
    tie = TIE_OF_PARTS if best.pick.features["label_coverage"] < NAMES_A_PART else TIE
    if best.pick.confidence < LEAST_CONFIDENCE or margin < tie:
        return Choice(rivals=[match.pick for match in matches[:MOST_PICKS]])
    picks = [pick for pick in same if pick.confidence >= LEAST_CONFIDENCE][:MOST_PICKS]
    return Choice(
        picks=[pick.but(features=pick.features | {"margin": margin}) for pick in picks],
        rivals=others[:MOST_PICKS],
    )


def _series(best: _Match, matches: list[_Match]) -> list[Pick]:
    """The figures that one sentence gives for the metric in different periods."""
    floor = max(LEAST_CONFIDENCE, best.pick.confidence - SAME_METRIC)
    members = [each for each in matches if each.sentence is best.sentence and each.pick.confidence >= floor]
    periods = {each.stated.period: each for each in members if each.stated.period}
    if len(periods) < 2 or len(periods) != len(members):
        return []
    calendar = best.sentence.paragraph.source.document.profile.calendar
    return [periods[period].pick for period in sorted(periods, key=lambda each: time_order(each, calendar))]


def _same_figure(first: Figure, second: Figure) -> bool:
    return (abs(first.value), first.unit.scale) == (abs(second.value), second.unit.scale)


def _matches(sought: Sought, paragraph: Paragraph, lexicon: Lexicon) -> Iterator[_Match]:
    source = paragraph.source
    topic = topic_of(sought.topic, lexicon, source.identity)
    if topic.coverage(paragraph.surroundings | source.identity) < LEAST_COVERAGE:
        return
    stated, given = prose_figures(paragraph.passage, source.document.profile), find_figures(sought.question)
    for sentence in paragraph.sentences:
        figures = [each for each in stated if each.sentence == sentence.span and each.name]
        if not figures or topic.coverage(sentence.stems | sentence.nearby) < LEAST_NAMED:
            continue
        for each in figures:
            if not any(_same_figure(each.figure, figure) for figure in given):
                pick = _pick(sought, topic, each, figures, sentence, lexicon)
                if pick:
                    yield _Match(pick, each, sentence)


def _pick(
    sought: Sought,
    topic: Topic,
    stated: ProseFigure,
    others: Sequence[ProseFigure],
    sentence: Sentence,
    lexicon: Lexicon,
) -> Pick | None:
    paragraph = sentence.paragraph
    name = tokens_in(paragraph.text, stated.name, stated.foreign)
    words = " ".join(token.word for token in name)
    timely, basis = sought.period_fit(stated, sentence), sought.basis_fit(stated, sentence, words)
    if not timely or not basis or lexicon.clash(sought.topic, words):
        return None
    found, named = _name_fit(topic, stated, name, others, sentence), stems_of(name)
    if found is None:
        return None
    asked = lexicon.wanted(sought.question).explained(named) | topic.explained(named)
    asked |= sentence.spelled_out(asked)
    extra = surplus(name, asked, lexicon, paragraph.source.identity)
    extra += interposed(name, stated.figure.start, asked, lexicon)
    length = min(sum(word.weight == 1 for word in topic.words), len(MOST_SURPLUS) - 1)
    confidence = BEST_CONFIDENCE[length] - (
        COVERAGE_COST * (1 - found.coverage)
        + (MISSING_WORD_COST + NEXT_MISSING_COST * (found.missing - 1) if found.missing else 0.0)
        + SURPLUS_COST * min(extra, MOST_SURPLUS[length])
        + ROUNDABOUT_COST[length] * _roundabout(stated, name, topic, sentence)
        + PERIOD_COST * (1 - timely)
        + BASIS_COST * (1 - basis)
        + LATER_CLAUSE_COST * all(span.start > stated.sentence.start for span in stated.name)
        + LATER_CLAUSE_COST * stated.restated
    )
    if confidence < LEAST_RIVAL:
        return None
    signed = stated.signed_value != stated.figure.value and not sought.fall
    return Pick(
        operand=sought.operand.name,
        evidence=(change_id if signed else figure_id)(
            paragraph.source.id, paragraph.passage.id, stated.figure.start
        ),
        confidence=round(confidence, 3),
        stance="hedge" if stated.status in AHEAD else "fact",
        features={
            "coverage": found.coverage,
            "label_coverage": 1 / (1 + extra),
            "period_fit": timely,
            "basis_fit": basis,
            "missing_words": found.missing,
            "in_prose": 1.0,
        },
    )


def _roundabout(stated: ProseFigure, name: list[Token], topic: Topic, sentence: Sentence) -> bool:
    """A whole is stated as "X was N". In "N of X" or "the effect on X was N", N is seldom all of X."""
    known = topic.explained(sentence.stems)
    hits = [token.start for token in name if token.start < stated.figure.start and known & set(token.stems)]
    if not hits:
        return True
    return any(token.word in _OBLIQUE for token in name if hits[0] - NEAR < token.start < hits[0])


def _name_fit(
    topic: Topic, stated: ProseFigure, name: list[Token], others: Sequence[ProseFigure], sentence: Sentence
) -> Fit | None:
    """None if the figure's own words are about something else, or a name asked for is another figure's."""
    paragraph, named = sentence.paragraph, stems_of(name)
    known = topic.explained(named)
    if topic.coverage(named) < LEAST_NAMED and any(t.nominal and known.isdisjoint(t.stems) for t in name):
        return None
    theirs = [span for other in others if _stands_apart(other, stated, paragraph.text) for span in other.name]
    free = tokens_in(paragraph.text, [sentence.span], [*theirs, *stated.foreign])
    opening = tokens_in(paragraph.text, [stated.opening], stated.foreign)
    layers = [
        (named, 1.0),
        (named | stems_of([*free, *opening]), IN_SENTENCE),
        (sentence.stems, IN_ANOTHER_NAME),
        (sentence.nearby - sentence.stems, NEARBY),
        (sentence.before - sentence.stems, IN_PARAGRAPH),
        (paragraph.surroundings, IN_ANOTHER_NAME / 2),
        (paragraph.source.identity, IN_IDENTITY),
        (paragraph.above & topic.names - sentence.stems, IN_PARAGRAPH),
    ]
    found = fit(topic, layers)
    another = names_another(topic, name, sentence)
    return found if found.weakest_name > IN_ANOTHER_NAME and not another else None


def _stands_apart(other: ProseFigure, stated: ProseFigure, text: str) -> bool:
    """A figure that describes a noun, as in "under the $2 billion programme", keeps no words to itself."""
    return other.family != stated.family and not text.endswith(
        (" the ", " our ", " its "), 0, other.figure.start
    )

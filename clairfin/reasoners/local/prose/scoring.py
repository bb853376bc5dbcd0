"""Scores a reading of a sentence as the answer to a question."""

from dataclasses import dataclass

from clairfin.documents.prose.grammar import pattern
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.asking import LOOKS_AHEAD, Ask
from clairfin.reasoners.local.prose.causes import direction_in, movers_in
from clairfin.reasoners.local.prose.dating import timeliness
from clairfin.reasoners.local.prose.matching import MODIFIER_COST, Fit, Topic, fit, names_another, surplus
from clairfin.reasoners.local.prose.readings import Reading, part
from clairfin.reasoners.local.prose.words import Token, stems_of

BEST_CONFIDENCE = 0.95
LEAST_NAMED = 0.25
"""The share of a question that must be in the effect of a cause, or the subject of a description."""
# The credit for a word of the question, by where it stands.
REFERRED_TO, IN_ANSWER, NEARBY, IN_PARAGRAPH, IN_IDENTITY = 0.95, 0.55, 0.65, 0.45, 0.9
# What each doubt takes off the confidence. In a long report, some cost more.
COVERAGE_COST, MISSING_COST, SURPLUS_COST, SUBSTITUTION_COST, NAME_COST = 0.6, 0.05, 0.1, 0.12, 0.1
PERIOD_COST, BASIS_COST, CLASH_COST, TABULAR_COST = 0.25, 0.35, 0.15, 0.15
CUE_COST, CROWDED_CUE_COST = 0.3, 0.35
MOST_SURPLUS = 2
SPECIFIC_WORDS = 3
"""With this many of its words all in place, a subject is the one asked about whatever else it says."""
UNSTATED_DIRECTION, BOTH_DIRECTIONS, OTHER_TENSE = 0.3, 0.8, 0.6

NEEDS_NO_TOPIC = ("caption", "business")
_NAMES_A_SUBJECT = ("cause", "meaning", "parts", "subject", "identity", "members")
_SUPPOSES = pattern(
    r"\b(?:could|(?-i:may)|might)\b(?! (?:\w+ly )?(?:be (?:\w+ly )?(?:attrib|due|expl)|reflect))"
)


@dataclass(frozen=True)
class Scored:
    reading: Reading
    aboutness: float
    """How surely the sentence is about the thing and the period asked."""
    score: float
    features: dict[str, float]


def score_reading(ask: Ask, topic: Topic, reading: Reading, lexicon: Lexicon) -> Scored | None:
    timely, basis = _period_fit(ask, reading), _direction_fit(ask, reading) * _tense_fit(ask, reading)
    about = [token for quote in reading.about for token in quote.tokens]
    found = _topic_fit(ask, topic, reading, about) if timely and basis else None
    if found is None:
        return None
    source, has_subject = reading.sentence.paragraph.source, ask.want in _NAMES_A_SUBJECT
    clash = bool(lexicon.clash(ask.topic, " ".join(quote.text for quote in reading.about)))
    if clash and has_subject:
        return None
    named = stems_of(about)
    explained = topic.explained(named)
    explained |= reading.sentence.spelled_out(explained)
    apart = has_subject and reading.about[0] != part(reading.sentence)
    extra = surplus(about, explained, lexicon, source.identity) if apart else 0.0
    # "Tax rate" for "tax expense" lacks one word and has another in its place.
    lacking = any(word.weight == 1 and not word.credit(named) for word in topic.words)
    brief = sum(word.weight == 1 for word in topic.words) < SPECIFIC_WORDS
    aboutness = BEST_CONFIDENCE - (
        COVERAGE_COST * (1 - found.coverage)
        + MISSING_COST * (1 + source.crowding) * found.missing
        + NAME_COST * source.crowding * (not found.weakest_name)
        + SURPLUS_COST * min(extra, MOST_SURPLUS if lacking or brief else MOST_SURPLUS / 2)
        + SUBSTITUTION_COST * (lacking and extra >= MODIFIER_COST)
        + PERIOD_COST * (1 - timely)
        + CLASH_COST * clash
    )
    score = aboutness - (
        (CUE_COST + CROWDED_CUE_COST * source.crowding * (ask.want != "cause")) * (1 - reading.cue)
        + BASIS_COST * (1 - basis)
        + TABULAR_COST * (ask.tabular and ask.want in ("members", "parts"))
    )
    features = {
        "coverage": found.coverage,
        "label_coverage": 1 / (1 + extra),
        "period_fit": timely,
        "basis_fit": basis,
        "missing_words": found.missing,
        "cue": reading.cue,
        "in_prose": 1.0,
        "quoted": 1.0,
        "cause": float(ask.want == "cause"),
    }
    return Scored(reading, aboutness, score, features)


def _topic_fit(ask: Ask, topic: Topic, reading: Reading, about: list[Token]) -> Fit | None:
    if ask.want in NEEDS_NO_TOPIC and all(word.weight < 1 for word in topic.words):
        return Fit(1.0, 0)
    sentence, named = reading.sentence, stems_of(about)
    if not any(token.nominal for token in about):
        named |= sentence.nearby
    if ask.want in _NAMES_A_SUBJECT and _has_another_subject(ask, topic, reading, about, named):
        return None
    layers = [
        (stems_of(reading.about[0].tokens), 1.0),
        (named, REFERRED_TO),
        (sentence.stems, IN_ANSWER),
        (sentence.nearby, NEARBY),
        (sentence.paragraph.surroundings, IN_PARAGRAPH),
        (sentence.paragraph.source.identity, IN_IDENTITY),
    ]
    return fit(topic, layers)


def _has_another_subject(
    ask: Ask, topic: Topic, reading: Reading, about: list[Token], named: frozenset[str]
) -> bool:
    """The question's words may be only in the answer, which then explains or describes something else."""
    sentence = reading.sentence
    if topic.coverage(named) < LEAST_NAMED or names_another(topic, about, sentence):
        return True
    absent = {word.stem for word in topic.words if not word.credit(named | sentence.nearby)}
    if absent & topic.names & sentence.stems:
        return True
    movers = [token for token in movers_in(reading.about) if token.nominal] if ask.direction else []
    return bool(movers) and topic.coverage(stems_of(movers)) < LEAST_NAMED


def _direction_fit(ask: Ask, reading: Reading) -> float:
    found = direction_in(reading.about) if ask.direction else {0}
    if not found:
        return UNSTATED_DIRECTION
    return 0.0 if ask.direction not in found else 1.0 if len(found) == 1 else BOTH_DIRECTIONS


def _period_fit(ask: Ask, reading: Reading) -> float:
    """A change "from 2018 to 2019" belongs to the later year."""
    if not ask.periods:
        return 1.0
    own_words = [quote.text for quote in reading.about]
    own_words += [] if ask.want == "cause" else [reading.sentence.text]
    return timeliness(max(ask.periods, key=lambda period: period.year or 0), reading.sentence, own_words)


def _tense_fit(ask: Ask, reading: Reading) -> float:
    """Why something will happen, or could, is not why it did."""
    if ask.want != "cause":
        return 1.0
    foreseen = LOOKS_AHEAD.search(reading.about[0].text)
    if LOOKS_AHEAD.search(ask.question):
        return 1.0 if foreseen else OTHER_TENSE
    modal = _SUPPOSES.search(reading.sentence.paragraph.text, *reading.sentence.span)
    supposed = modal and modal.start() < reading.about[0].span.end
    happened = (ask.periods or ask.direction) and not _SUPPOSES.search(ask.question)
    return 0.0 if happened and (foreseen or supposed) else 1.0

"""Scores each reading of each sentence against a question, and quotes the best if it is good enough."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clairfin.documents.prose.grammar import pattern
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.asking import LOOKS_AHEAD, Ask
from clairfin.reasoners.local.prose.causes import cause_readings, direction_in
from clairfin.reasoners.local.prose.dating import timeliness
from clairfin.reasoners.local.prose.descriptions import description_readings
from clairfin.reasoners.local.prose.matching import Fit, Topic, fit, surplus, topic_of
from clairfin.reasoners.local.prose.readings import Reading
from clairfin.reasoners.local.prose.sentences import Paragraph, Sentence
from clairfin.reasoners.local.prose.words import stems_of, word_lists
from clairfin.reasoners.protocol import Candidates
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Choice, Pick, span_id

BEST_CONFIDENCE = 0.95
LEAST_CONFIDENCE = 0.55
LEAST_COVERAGE = 0.4
LEAST_NAMED = 0.25
"""The share of a question that must be in the effect of a cause, or the subject of a description."""
MOST_EMBEDDED = 4
MOST_RIVALS = 2
# The credit for a word of the question, by where it stands.
REFERRED_TO, IN_ANSWER, NEARBY, IN_PARAGRAPH, IN_IDENTITY = 0.95, 0.55, 0.65, 0.45, 0.9
# What each doubt takes off the confidence.
COVERAGE_COST, MISSING_COST, CUE_COST, SURPLUS_COST = 0.6, 0.05, 0.3, 0.1
PERIOD_COST, DIRECTION_COST, CLASH_COST, TABULAR_COST = 0.25, 0.25, 0.15, 0.15
NAME_COST, CROWDED_CUE_COST = 0.1, 0.35
SIMILARITY_COST, CLOSE_SIMILARITY = 0.4, 0.7
_SUPERLATIVE = pattern(r"\b(?:(?:high|low|larg|small|bigg|great|fast|slow|wid)est|most|least|best|worst)\b")
_NEEDS_NO_TOPIC = ("caption", "business")
_NAMES_A_SUBJECT = ("cause", "meaning", "parts", "subject", "identity", "members")


@dataclass(frozen=True)
class _Scored:
    reading: Reading
    score: float
    features: dict[str, float]

    def picks(self) -> list[Pick]:
        confidence = round(max(0.0, min(BEST_CONFIDENCE, self.score)), 3)
        return [
            Pick(
                operand=QUOTE,
                evidence=span_id(paragraph.source.id, paragraph.passage.id, *span),
                confidence=confidence,
                stance="attribution" if self.features["cause"] else "fact",
                features=self.features,
            )
            for paragraph, span in self.reading.answer
        ]


def choose_quotation(
    ask: Ask, candidates: Candidates, paragraphs: list[Paragraph], lexicon: Lexicon
) -> Choice:
    sentences = [s for each in paragraphs if not each.is_title for s in each.sentences]
    found = filter(None, (_best_reading(ask, sentence, lexicon) for sentence in sentences))
    ranked = _with_similarity(ask, sorted(found, key=lambda each: -each.score)[:MOST_EMBEDDED], candidates)
    rivals = [each.picks()[0] for each in ranked]
    if not ranked or ranked[0].score < LEAST_CONFIDENCE:
        lack = "gives a cause for this" if ask.want == "cause" else "says this"
        return Choice(rivals=rivals[:MOST_RIVALS], remark=f"No sentence was found that {lack}.")
    best = ranked[0]
    others = [each.score for each in ranked if each.reading.sentence.text != best.reading.sentence.text]
    best = replace(best, features=best.features | {"margin": best.score - max(others, default=0.0)})
    return Choice(picks=best.picks(), rivals=rivals[1 : 1 + MOST_RIVALS])


def _with_similarity(ask: Ask, scored: list[_Scored], candidates: Candidates) -> list[_Scored]:
    """Word overlap misses rewordings, so the few best are also compared by meaning."""
    if not scored:
        return []
    texts = [
        " ".join([*(q.text for q in each.reading.about[1:]), _in_context(each.reading.sentence)])
        for each in scored
    ]
    vectors = candidates.shelf.library.embed([ask.question, *texts])
    adjusted = [
        replace(
            each,
            score=each.score
            - SIMILARITY_COST * (CLOSE_SIMILARITY - similarity) * (ask.want not in _NEEDS_NO_TOPIC),
            features=each.features | {"similarity": similarity},
        )
        for each, similarity in zip(scored, map(float, vectors[1:] @ vectors[0]), strict=True)
    ]
    return sorted(adjusted, key=lambda each: -each.score)


def _in_context(sentence: Sentence) -> str:
    return sentence.text if sentence.place else f"{sentence.paragraph.lead_in} {sentence.text}".strip()


def _best_reading(ask: Ask, sentence: Sentence, lexicon: Lexicon) -> _Scored | None:
    wanted = topic_of(ask.topic, lexicon, sentence.paragraph.source.identity, ask.focus)
    if (
        ask.want not in _NEEDS_NO_TOPIC
        and wanted.coverage(sentence.stems | sentence.nearby | _above(sentence)) < LEAST_COVERAGE
    ):
        return None
    if _SUPERLATIVE.search(ask.topic) and not _SUPERLATIVE.search(sentence.text) and ask.want != "cause":
        return None
    readings: Iterator[Reading]
    if ask.want == "cause":
        readings = cause_readings(sentence)
    else:
        readings = description_readings(ask, sentence, _accounted_for(wanted, sentence.stems))
    scored = (_scored(ask, wanted, each, lexicon) for each in readings if all(q.text for q in each.answer))
    return max(filter(None, scored), key=lambda each: each.score, default=None)


def _accounted_for(wanted: Topic, found: frozenset[str]) -> dict[str, str]:
    """The stems that say each of the question's words. Another wording counts only where its own is absent."""
    accounted: dict[str, str] = {}
    for word in wanted.words:
        wordings = [frozenset([word.stem]), *(phrase for phrase, _ in word.stand_ins)]
        if not word.filler or word.stem in word_lists().alike:
            accounted |= dict.fromkeys(next((each for each in wordings if each <= found), ()), word.stem)
    return accounted


def _above(sentence: Sentence) -> frozenset[str]:
    previous = sentence.previous
    return sentence.paragraph.surroundings | (previous.stems if previous else frozenset())


def _scored(ask: Ask, wanted: Topic, reading: Reading, lexicon: Lexicon) -> _Scored | None:
    timely, direction = _period_fit(ask, reading), _direction_fit(ask, reading) * _tense_fit(ask, reading)
    found = _topic_fit(ask, wanted, reading) if timely and direction else None
    clash = bool(lexicon.clash(ask.topic, " ".join(quote.text for quote in reading.about)))
    if found is None or (clash and ask.want in _NAMES_A_SUBJECT):
        return None
    extra, crowding = 0.0, reading.sentence.paragraph.source.crowding
    if ask.want in _NAMES_A_SUBJECT:
        about = [token for quote in reading.about for token in quote.tokens]
        identity = reading.sentence.paragraph.source.identity
        extra = surplus(about, wanted.explained(stems_of(about)), lexicon, identity)
    score = BEST_CONFIDENCE - (
        COVERAGE_COST * (1 - found.coverage)
        + MISSING_COST * (1 + crowding) * found.missing
        + NAME_COST * crowding * (not found.weakest_name)
        + (CUE_COST + CROWDED_CUE_COST * crowding * (ask.want != "cause")) * (1 - reading.cue)
        + SURPLUS_COST * min(extra, 2)
        + PERIOD_COST * (1 - timely)
        + DIRECTION_COST * (1 - direction)
        + CLASH_COST * clash
        + TABULAR_COST * (ask.tabular and ask.want in ("members", "parts"))
    )
    features = {
        "coverage": found.coverage,
        "label_coverage": 1 / (1 + extra),
        "period_fit": timely,
        "basis_fit": direction,
        "missing_words": found.missing,
        "cue": reading.cue,
        "in_prose": 1.0,
        "quoted": 1.0,
        "cause": float(ask.want == "cause"),
    }
    return _Scored(reading, score, features)


def _topic_fit(ask: Ask, wanted: Topic, reading: Reading) -> Fit | None:
    """None if the question's words are only in the answer: that is a cause of something else, say."""
    if ask.want in _NEEDS_NO_TOPIC and all(word.weight < 1 for word in wanted.words):
        return Fit(1.0, 0)
    sentence = reading.sentence
    about = [token for quote in reading.about for token in quote.tokens]
    named = stems_of(about)
    if not any(token.nominal for token in about):
        named |= sentence.nearby
    if ask.want in _NAMES_A_SUBJECT and wanted.coverage(named) < LEAST_NAMED:
        return None
    layers = [
        (stems_of(reading.about[0].tokens), 1.0),
        (named, REFERRED_TO),
        (sentence.stems, IN_ANSWER),
        (sentence.nearby, NEARBY),
        (sentence.paragraph.surroundings, IN_PARAGRAPH),
        (sentence.paragraph.source.identity, IN_IDENTITY),
    ]
    found = fit(wanted, layers)
    in_the_answer = {
        word.stem for word in wanted.words if not word.credit(named | sentence.nearby)
    } & sentence.stems
    return None if ask.want in _NAMES_A_SUBJECT and in_the_answer & wanted.names else found


def _direction_fit(ask: Ask, reading: Reading) -> float:
    if not ask.direction:
        return 1.0
    found = direction_in(reading.about)
    return 0.3 if not found else 0.0 if ask.direction not in found else 1.0 if len(found) == 1 else 0.8


def _period_fit(ask: Ask, reading: Reading) -> float:
    """A change "from 2018 to 2019" belongs to the later year."""
    if not ask.periods:
        return 1.0
    own_words = [quote.text for quote in reading.about]
    own_words += [] if ask.want == "cause" else [reading.sentence.text]
    return timeliness(max(ask.periods, key=lambda period: period.year or 0), reading.sentence, own_words)


def _tense_fit(ask: Ask, reading: Reading) -> float:
    """Why something will happen is not why it did."""
    if ask.want != "cause":
        return 1.0
    foreseen = any(LOOKS_AHEAD.search(quote.text) for quote in reading.about[:1])
    if LOOKS_AHEAD.search(ask.question):
        return 1.0 if foreseen else 0.5
    return 0.0 if foreseen and (ask.periods or ask.direction) else 1.0

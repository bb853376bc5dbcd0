"""The evidence that a reading of a sentence answers a question. weights.toml says what each piece means."""

from clairfin.facts.prose.grammar import pattern
from clairfin.finance.period_parser import find_periods
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.prose.asking import LOOKS_AHEAD, Ask
from clairfin.reasoners.local.prose.causes import HINTED, direction_in, movers_in
from clairfin.reasoners.local.prose.dating import holds_from, timeliness
from clairfin.reasoners.local.prose.matching import MODIFIER_COST, names_another, overlap, surplus
from clairfin.reasoners.local.prose.readings import Reading, part
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.topics import Topic
from clairfin.reasoners.local.prose.words import Token, stems_of, word_lists

LEAST_NAMED = 0.2
"""The share of a question that must be in the effect of a cause, or the subject of a description."""
MOST_SURPLUS = 2
SPECIFIC_WORDS = 3
"""With this many of its words all in place, a subject is the one asked about whatever else it says."""
UNSTATED_DIRECTION, BOTH_DIRECTIONS, OTHER_TENSE = 0.3, 0.8, 0.6
SEARCH_DEPTH = 8

NEEDS_NO_TOPIC = ("caption", "business")
_NAMES_A_SUBJECT = ("cause", "direction", "meaning", "parts", "subject", "identity", "members")
_SUPPOSES = pattern(
    r"\b(?:could|(?-i:may)|might)\b(?! (?:\w+ly )?(?:be (?:\w+ly )?(?:attrib|due|expl)|reflect))"
)


def reading_features(ask: Ask, topic: Topic, reading: Reading, lexicon: Lexicon) -> dict[str, float] | None:
    """None for a reading that cannot answer, whatever else is in its favour."""
    sentence, source = reading.sentence, reading.sentence.paragraph.source
    timely, basis = _period_fit(ask, reading), _direction_fit(ask, reading) * _tense_fit(ask, reading)
    about = [token for quote in reading.about for token in quote.tokens]
    named = _named(topic, reading, about)
    has_subject, cause = ask.want in _NAMES_A_SUBJECT, ask.want == "cause"
    if not (timely and basis) or (
        has_subject and _has_another_subject(ask, topic, reading, about, named, lexicon)
    ):
        return None
    found = overlap(topic, named, sentence)
    clash = bool(lexicon.clash(ask.topic, " ".join(quote.text for quote in reading.about)))
    if found is None or (clash and has_subject):
        return None
    if ask.want in NEEDS_NO_TOPIC and not topic.telling:
        found = dict.fromkeys(found, 0.0)
    explained = topic.explained(named)
    explained |= sentence.spelled_out(explained)
    apart = has_subject and reading.about[0] != part(sentence)
    extra = min(surplus(about, explained, lexicon, source.identity), MOST_SURPLUS) if apart else 0.0
    # "Tax rate" for "tax expense" lacks one word and has another in its place.
    lacking = any(word.stem in topic.telling and not word.credit(named) for word in topic.words)
    answer = stems_of(token for quote in reading.answer for token in quote.tokens)
    return {
        **found,
        "period": timely - 1,
        "basis": basis - 1,
        "surplus": extra,
        "brief_surplus": extra * (len(topic.telling) < SPECIFIC_WORDS),
        "substitution": lacking and extra >= MODIFIER_COST,
        "clash": clash,
        "cue": reading.cue - 1,
        "crowded_cue": (reading.cue - 1) * source.crowding * (not cause),
        "referred_to": topic.coverage(named) - topic.coverage(stems_of(reading.about[0].tokens)),
        "empty_answer": answer <= topic.explained(answer) | word_lists().asking | lexicon.fillers,
        "tabular": ask.tabular and ask.want in ("members", "parts"),
        "cause": cause,
        "no_topic": ask.want in NEEDS_NO_TOPIC,
        "crowding": source.crowding,
        "search_rank": min(sentence.paragraph.rank, SEARCH_DEPTH) / SEARCH_DEPTH,
    }


def _named(topic: Topic, reading: Reading, about: list[Token]) -> frozenset[str]:
    """The stems that say what a reading is about. "It fell" and "yields fell" go on from what came before."""
    sentence, named = reading.sentence, stems_of(about)
    if not _other_nouns(topic, about, sentence):
        named |= sentence.nearby
    return named.union(stems(sentence.opening)) if reading.about[0].span.start == 0 else named


def _other_nouns(topic: Topic, found: list[Token], sentence: Sentence) -> list[Token]:
    known = topic.explained(sentence.stems) | word_lists().loose | word_lists().asking
    return [t for t in found if t.nominal and known.isdisjoint(t.stems) and not find_periods(t.word.title())]


def _has_another_subject(
    ask: Ask, topic: Topic, reading: Reading, about: list[Token], named: frozenset[str], lexicon: Lexicon
) -> bool:
    """The question's words may be only in the answer, which then explains or describes something else."""
    sentence = reading.sentence
    if topic.coverage(named) < LEAST_NAMED or names_another(topic, about, sentence, lexicon):
        return True
    absent = {word.stem for word in topic.words if not word.credit(named | sentence.nearby)}
    misplaced = absent & topic.telling & sentence.stems
    if misplaced & topic.names or 2 * len(misplaced) >= len(topic.telling) > 0:
        return True
    moves = ask.direction or ask.want == "direction"
    movers = [token for token in movers_in(reading.about) if token.nominal] if moves else []
    return bool(_other_nouns(topic, movers, sentence)) and topic.coverage(stems_of(movers)) < LEAST_NAMED


def _direction_fit(ask: Ask, reading: Reading) -> float:
    found = direction_in(reading.about) if ask.direction else {0}
    if not found:
        return UNSTATED_DIRECTION if reading.cue > HINTED else 0.0
    return 0.0 if ask.direction not in found else 1.0 if len(found) == 1 else BOTH_DIRECTIONS


def _period_fit(ask: Ask, reading: Reading) -> float:
    """A change "from 2018 to 2019" belongs to the later year."""
    if not ask.periods or all(holds_from(each, ask.question, reading.sentence) for each in ask.periods):
        return 1.0
    own_words = [quote.text for quote in reading.about]
    own_words += [] if ask.want == "cause" else [reading.sentence.text]
    return timeliness(max(ask.periods, key=lambda period: period.year or 0), reading.sentence, own_words)


def _tense_fit(ask: Ask, reading: Reading) -> float:
    """Why something will happen, or could, is not why it did."""
    if ask.want not in ("cause", "direction"):
        return 1.0
    foreseen = LOOKS_AHEAD.search(reading.about[0].text)
    if LOOKS_AHEAD.search(ask.question):
        return 1.0 if foreseen else OTHER_TENSE
    modal = _SUPPOSES.search(reading.sentence.paragraph.text, *reading.sentence.span)
    supposed = modal and modal.start() < reading.about[0].span.end
    happened = (ask.periods or ask.direction or ask.want != "cause") and not _SUPPOSES.search(ask.question)
    return 0.0 if happened and (foreseen or supposed) else 1.0

"""Chooses the words to quote: the best reading of any sentence, if it is likely enough."""

from collections.abc import Iterable
from dataclasses import replace

from clairfin.facts.ids import span_id
from clairfin.facts.prose.figures import LONGEST_SENTENCE
from clairfin.facts.prose.grammar import pattern
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import Lexicon, stems
from clairfin.reasoners.local.prose.asking import Ask
from clairfin.reasoners.local.prose.causes import cause_readings, direction_in, statements_in
from clairfin.reasoners.local.prose.descriptions import description_readings
from clairfin.reasoners.local.prose.echoes import Echo
from clairfin.reasoners.local.prose.odds import Contender, ranked
from clairfin.reasoners.local.prose.readings import Reading
from clairfin.reasoners.local.prose.scoring import NEEDS_NO_TOPIC, reading_features
from clairfin.reasoners.local.prose.sentences import Paragraph, Sentence
from clairfin.reasoners.local.prose.topics import Topic, topic_of
from clairfin.reasoners.local.prose.words import stems_of, word_lists
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Choice, Pick

LEAST_CHANCE = 0.3
LEAST_COVERAGE = 0.3
SAME_ANSWER = 0.4
"""The share of the shorter one's words that two answers have in common, if they say the same."""
BELOW_FIGURES = 0.65
"""Words that say which way something moved give way to any sound figures that show it."""
MOST_RIVALS = 2
CLOSER, CLOSER_THAN_A_PART, SURELY_ABOUT = 1.2, 0.4, 2.0
"""The merit by which a contrary statement must beat the best cause, or must have where there is none."""
_SUPERLATIVE = pattern(r"\b(?:(?:high|low|larg|small|bigg|great|fast|slow|wid)est|most|least|best|worst)\b")

_Quotation = Contender[Reading]


def choose_quotation(ask: Ask, shelf: Shelf, paragraphs: list[Paragraph], lexicon: Lexicon) -> Choice:
    sentences = [s for each in paragraphs if not each.is_title for s in each.sentences]
    sentences = [sentence for sentence in sentences if _is_promising(ask, sentence, lexicon)]
    found = (_best(ask, sentence, _readings(ask, sentence, lexicon), lexicon) for sentence in sentences)
    likely = ranked(_agreeing(ask, [each for each in found if each]), ask.question, shelf)
    rivals = [_picks(ask, each)[0] for each in likely]
    best = likely[0] if likely and likely[0].chance >= LEAST_CHANCE else None
    if contrary := _contrary(ask, best, sentences, lexicon):
        return Choice(rivals=_picks(ask, contrary), remark="The report says that it moved the other way.")
    if best is None:
        lack = "gives a cause for this" if ask.want == "cause" else "says this"
        return Choice(rivals=rivals[:MOST_RIVALS], remark=f"No sentence was found that {lack}.")
    return Choice(picks=_picks(ask, best), rivals=rivals[1 : 1 + MOST_RIVALS])


def _agreeing(ask: Ask, found: list[_Quotation]) -> list[_Quotation]:
    """A summary and the body of a report often give one answer in two wordings. Those are no rivals."""
    if ask.want == "direction":
        return [replace(each, says=max(direction_in(each.answer.about))) for each in found]
    groups: list[frozenset[str]] = []
    agreed = []
    for each in sorted(found, key=lambda each: -each.merit):
        said = stems_of(token for quote in each.answer.answer for token in quote.tokens if token.nominal)
        said -= word_lists().asking.union(stems(ask.question))
        alike = (
            other for other in groups if len(other & said) >= max(2, SAME_ANSWER * min(len(other), len(said)))
        )
        groups.append(next(alike, said) or frozenset([each.sentence.text]))
        agreed.append(replace(each, says=groups[-1]))
    return agreed


def _picks(ask: Ask, found: _Quotation) -> list[Pick]:
    cause = float(ask.want == "cause")
    features = found.shown | {"cause": cause, "cue": found.answer.cue}
    confidence = min(found.confidence, BELOW_FIGURES) if ask.want == "direction" else found.confidence
    return [
        Pick(
            operand=QUOTE,
            evidence=span_id(paragraph.source.id, paragraph.passage.id, *span),
            confidence=confidence,
            stance="attribution" if cause else "fact",
            features=features,
        )
        for paragraph, span in found.answer.answer
    ]


def _topic(ask: Ask, sentence: Sentence, lexicon: Lexicon) -> Topic:
    return topic_of(ask.topic, lexicon, sentence.paragraph.source, ask.focus)


def _is_promising(ask: Ask, sentence: Sentence, lexicon: Lexicon) -> bool:
    if len(sentence.text) > LONGEST_SENTENCE:
        return False
    if ask.want in NEEDS_NO_TOPIC:
        return True
    if ask.want != "cause" and _SUPERLATIVE.search(ask.topic) and not _SUPERLATIVE.search(sentence.text):
        return False
    previous = sentence.previous.stems if sentence.previous else frozenset()
    return (
        _topic(ask, sentence, lexicon).coverage(sentence.paragraph.surroundings | previous) >= LEAST_COVERAGE
    )


def _readings(ask: Ask, sentence: Sentence, lexicon: Lexicon) -> Iterable[Reading]:
    if ask.want == "cause":
        return cause_readings(sentence)
    asked = _accounted_for(_topic(ask, sentence, lexicon), sentence.stems)
    return description_readings(Echo(ask, sentence, asked))


def _accounted_for(topic: Topic, found: frozenset[str]) -> dict[str, str]:
    """The stems that say each of the question's words. Another wording counts only if its own is absent."""
    accounted: dict[str, str] = {}
    for word in topic.words:
        wordings = [frozenset([word.stem]), *(phrase for phrase, _ in word.stand_ins)]
        if not word.filler or word.stem in word_lists().alike:
            accounted |= dict.fromkeys(next((each for each in wordings if each <= found), ()), word.stem)
    return accounted


def _best(ask: Ask, sentence: Sentence, readings: Iterable[Reading], lexicon: Lexicon) -> _Quotation | None:
    topic = _topic(ask, sentence, lexicon)
    found = [
        Contender("quotation", reading, sentence.text, sentence, features)
        for reading in readings
        if all(quote.text for quote in reading.answer)
        and (features := reading_features(ask, topic, reading, lexicon))
    ]
    return max(found, key=lambda each: each.merit, default=None)


def _contrary(
    ask: Ask, best: _Quotation | None, sentences: list[Sentence], lexicon: Lexicon
) -> _Quotation | None:
    """A sentence that is closer to what was asked about, and has it move the other way."""
    if not ask.direction:
        return None
    opposite, closest = replace(ask, direction=-ask.direction), None
    floor = SURELY_ABOUT
    if best:
        floor = _aboutness(best) + (CLOSER_THAN_A_PART if best.features["brief_surplus"] else CLOSER)
    for sentence in sentences:
        readings = (each for each in statements_in(sentence) if direction_in(each.about) == {-ask.direction})
        found = _best(opposite, sentence, readings, lexicon)
        if found and _aboutness(found) >= floor:
            closest, floor = found, _aboutness(found)
    return closest


def _aboutness(found: _Quotation) -> float:
    """Its merit, apart from how it words its answer."""
    return replace(found, features=found.features | {"cue": 0.0, "basis": 0.0, "similarity": 0.0}).merit

"""Chooses the words to quote: the best reading of any sentence, if it is good enough."""

from collections.abc import Iterable
from dataclasses import replace

from clairfin.documents.prose.figures import LONGEST_SENTENCE
from clairfin.documents.prose.grammar import pattern
from clairfin.library.shelf import Shelf
from clairfin.reasoners.local.lexicon import Lexicon
from clairfin.reasoners.local.prose.asking import Ask
from clairfin.reasoners.local.prose.causes import cause_readings, direction_in, statements_in
from clairfin.reasoners.local.prose.descriptions import description_readings
from clairfin.reasoners.local.prose.echoes import Echo
from clairfin.reasoners.local.prose.matching import Topic, topic_of
from clairfin.reasoners.local.prose.readings import Reading
from clairfin.reasoners.local.prose.scoring import BEST_CONFIDENCE, NEEDS_NO_TOPIC, Scored, score_reading
from clairfin.reasoners.local.prose.sentences import Paragraph, Sentence
from clairfin.reasoners.local.prose.words import word_lists
from clairfin.state.claims import QUOTE
from clairfin.state.evidence import Choice, Pick, span_id

LEAST_CONFIDENCE, CROWDED_MARGIN = 0.55, 0.05
LEAST_COVERAGE = 0.4
MOST_EMBEDDED = 4
MOST_RIVALS = 2
SIMILARITY_COST, CLOSE_SIMILARITY = 0.4, 0.7
CLOSER, SURELY_ABOUT = 0.04, 0.85
_SUPERLATIVE = pattern(r"\b(?:(?:high|low|larg|small|bigg|great|fast|slow|wid)est|most|least|best|worst)\b")


def choose_quotation(ask: Ask, shelf: Shelf, paragraphs: list[Paragraph], lexicon: Lexicon) -> Choice:
    sentences = [s for each in paragraphs if not each.is_title for s in each.sentences]
    sentences = [sentence for sentence in sentences if _is_promising(ask, sentence, lexicon)]
    found = (_best(ask, sentence, _readings(ask, sentence, lexicon), lexicon) for sentence in sentences)
    ranked = sorted(filter(None, found), key=lambda each: -each.score)[:MOST_EMBEDDED]
    ranked = _with_similarity(ask, ranked, shelf)
    rivals = [_picks(each)[0] for each in ranked]
    best = ranked[0] if ranked and _is_sure(ranked[0]) else None
    if contrary := _contrary(ask, best, sentences, lexicon):
        return Choice(rivals=_picks(contrary), remark="The report says that it moved the other way.")
    if best is None:
        lack = "gives a cause for this" if ask.want == "cause" else "says this"
        return Choice(rivals=rivals[:MOST_RIVALS], remark=f"No sentence was found that {lack}.")
    others = [each.score for each in ranked if each.reading.sentence.text != best.reading.sentence.text]
    best = replace(best, features=best.features | {"margin": best.score - max(others, default=0.0)})
    return Choice(picks=_picks(best), rivals=rivals[1 : 1 + MOST_RIVALS])


def _is_sure(scored: Scored) -> bool:
    return (
        scored.score >= LEAST_CONFIDENCE + CROWDED_MARGIN * scored.reading.sentence.paragraph.source.crowding
    )


def _picks(scored: Scored) -> list[Pick]:
    return [
        Pick(
            operand=QUOTE,
            evidence=span_id(paragraph.source.id, paragraph.passage.id, *span),
            confidence=round(max(0.0, min(BEST_CONFIDENCE, scored.score)), 3),
            stance="attribution" if scored.features["cause"] else "fact",
            features=scored.features,
        )
        for paragraph, span in scored.reading.answer
    ]


def _topic(ask: Ask, sentence: Sentence, lexicon: Lexicon) -> Topic:
    return topic_of(ask.topic, lexicon, sentence.paragraph.source.identity, ask.focus)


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


def _best(ask: Ask, sentence: Sentence, readings: Iterable[Reading], lexicon: Lexicon) -> Scored | None:
    topic = _topic(ask, sentence, lexicon)
    whole = (reading for reading in readings if all(quote.text for quote in reading.answer))
    scored = filter(None, (score_reading(ask, topic, reading, lexicon) for reading in whole))
    return max(scored, key=lambda each: each.score, default=None)


def _contrary(ask: Ask, best: Scored | None, sentences: list[Sentence], lexicon: Lexicon) -> Scored | None:
    """A sentence that is closer to what was asked about, and has it move the other way."""
    if not ask.direction:
        return None
    opposite, closest = replace(ask, direction=-ask.direction), None
    floor = best.aboutness + CLOSER if best else SURELY_ABOUT
    for sentence in sentences:
        readings = (each for each in statements_in(sentence) if direction_in(each.about) == {-ask.direction})
        found = _best(opposite, sentence, readings, lexicon)
        if found and found.aboutness >= floor:
            closest, floor = found, found.aboutness
    return closest


def _with_similarity(ask: Ask, scored: list[Scored], shelf: Shelf) -> list[Scored]:
    """Word overlap misses rewordings, so the few best are also compared by meaning."""
    if not scored or ask.want in NEEDS_NO_TOPIC:
        return scored
    vectors = shelf.library.embed([ask.question, *(_in_context(each.reading) for each in scored)])
    adjusted = [
        replace(
            each,
            score=each.score - SIMILARITY_COST * (CLOSE_SIMILARITY - similarity),
            features=each.features | {"similarity": similarity},
        )
        for each, similarity in zip(scored, map(float, vectors[1:] @ vectors[0]), strict=True)
    ]
    return sorted(adjusted, key=lambda each: -each.score)


def _in_context(reading: Reading) -> str:
    sentence = reading.sentence
    lead_in = "" if sentence.place else sentence.paragraph.lead_in
    return " ".join([*(quote.text for quote in reading.about[1:]), lead_in, sentence.text]).strip()

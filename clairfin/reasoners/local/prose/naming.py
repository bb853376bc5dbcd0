"""The evidence that a figure in a sentence is the one sought. weights.toml says what each piece means."""

from collections.abc import Sequence, Set
from itertools import dropwhile, takewhile
from math import exp

from clairfin.facts.prose.figures import ProseFigure
from clairfin.facts.prose.grammar import ROUGHLY, Span, pattern
from clairfin.facts.prose.phrases import is_share
from clairfin.reasoners.local.lexicon import Lexicon, Wanted, stems
from clairfin.reasoners.local.prose.matching import interposed, names_another, overlap, surplus
from clairfin.reasoners.local.prose.sentences import Sentence
from clairfin.reasoners.local.prose.sought import Sought
from clairfin.reasoners.local.prose.topics import Topic
from clairfin.reasoners.local.prose.words import Token, stems_of, tokens_in, word_lists

LEAST_NAMED = 0.1
MOST_SURPLUS = 2.0
SAID_IN_FULL = -0.15
BRIEF_TOPIC = 2
"""With so few telling words, a sentence that has them all may well mean something else."""
REACH = 6
"""The number of words over which a word's tie to a figure fades."""
NEAR = 8
LONGEST_NOUN_PHRASE, LONGEST_COUNTED = 45, 4
_JOINTS = frozenset({"of", "the", "all", "its", "our", "their"})
_TOTAL = pattern(r"(?<!of )(?<!of the )(?<!of our )(?<!of its )\b(?:total|overall|aggregate)\b")
_ITS_PARTS = pattern(r"[\w ]{0,24}, (?:including|of which|comprising|consisting of) \D{0,20}\d")
_OPENS_WITH_IT = pattern(rf"(?:[^,]*, )?{ROUGHLY}")
_DETERMINER = pattern(r"\b(?:the|our|its) $")
_OBLIQUE = frozenset({"of", "on", "to", "for", "and"})


def figure_features(
    sought: Sought,
    topic: Topic,
    stated: ProseFigure,
    others: Sequence[ProseFigure],
    sentence: Sentence,
    lexicon: Lexicon,
) -> dict[str, float] | None:
    """None for a figure that cannot be it, whatever else is in its favour."""
    paragraph, figure = sentence.paragraph, stated.figure
    name = tokens_in(paragraph.text, stated.name, stated.foreign)
    words = " ".join(token.word for token in name)
    fits = sought.fits(stated, sentence, words)
    if (
        not all(fits.values())
        or lexicon.clash(sought.topic, words)
        or names_another(topic, name, sentence, lexicon)
    ):
        return None
    named = stems_of(name).union(stems(figure.unit.measure) if sought.kind != "" else ())
    if stated.family == others[0].family:
        named = named.union(stems(sentence.opening))
    ours = named | _unclaimed(stated, others, sentence)
    telling = (word for word in topic.words if word.stem in topic.telling)
    taken = {word.stem for word in telling if word.credit(sentence.stems) and not word.credit(ours)}
    found = overlap(topic, named, sentence)
    if found is None or taken & (topic.names | topic.qualifiers):
        return None
    printed = named.union(stems(figure.unit.measure))
    asked = lexicon.wanted(sought.question).explained(printed) | topic.explained(printed)
    asked |= sentence.spelled_out(asked)
    extra = min(surplus(name, asked, lexicon, paragraph.source.identity), MOST_SURPLUS)
    counted = _counts(sought, stated, asked, sentence)
    if counted is None:
        return None
    brief, roundabout = len(topic.telling) <= BRIEF_TOPIC, _roundabout(stated, name, topic, sentence)
    # "50 ships were idle" counts some of the ships, and "we had 200 ships" all of them.
    some = _OPENS_WITH_IT.fullmatch(paragraph.text, sentence.span.start, figure.start)
    return {
        **found,
        **{basis: fit - 1 for basis, fit in fits.items()},
        "closeness": _closeness(topic, stated, others, sentence) - 1,
        "referred_to": 0.0 if extra else topic.coverage(ours | sentence.nearby) - topic.coverage(named),
        "unnamed": topic.coverage(named) < LEAST_NAMED,
        "taken_words": min(len(taken), 2),
        "surplus": extra,
        "brief_surplus": extra * brief,
        "substitution": bool(extra and found["said"] < SAID_IN_FULL),
        "interposed": min(interposed(name, figure.start, asked, lexicon), 1.0),
        "roundabout": roundabout,
        "brief_roundabout": roundabout and brief,
        "restated": stated.restated,
        "other_noun": _is_of_something_else(stated, name, asked, sentence, lexicon),
        "counts_it": 0.0 if brief and some else counted,
        "whole": brief and _is_a_whole(stated, words, sentence),
        "may_be_words": sought.may_be_words,
        "crowding": paragraph.source.crowding,
        "search_rank": min(paragraph.rank, NEAR) / NEAR,
    }


def _is_a_whole(stated: ProseFigure, name: str, sentence: Sentence) -> bool:
    """Whether it is called a total, or the sentence goes on to its parts."""
    parts = _ITS_PARTS.match(sentence.paragraph.text, stated.figure.end, sentence.span.end)
    return bool(parts or _TOTAL.search(name))


def _counts(sought: Sought, stated: ProseFigure, asked: Set[str], sentence: Sentence) -> float | None:
    """For "how many ships": 1 if ships follow the figure, None if other things do, and else 0."""
    if not sought.counted:
        return 0.0
    text, figure = sentence.paragraph.text, stated.figure
    after = tokens_in(text, [Span(figure.end, sentence.span.end)])
    noun = list(takewhile(lambda token: token.nominal, after))[:LONGEST_COUNTED]
    found = stems_of(noun).union(stems(figure.unit.measure))
    if not found.isdisjoint(sought.counted):
        return 1.0
    plural = any(token.word.endswith("s") for token in noun)
    return None if plural and found.isdisjoint(asked) else 0.0


def _is_of_something_else(
    stated: ProseFigure, name: list[Token], asked: Set[str], sentence: Sentence, lexicon: Lexicon
) -> bool:
    """Whether the noun right after it, as in "9% of imports" or "90% loans", was not asked about."""
    after = (token for token in name if 0 <= token.start - stated.figure.end < LONGEST_NOUN_PHRASE)
    noun = takewhile(lambda token: token.nominal, dropwhile(lambda token: token.word in _JOINTS, after))
    found = stems_of(noun).union(stems(stated.figure.unit.measure) if is_share(stated.figure) else ())
    found -= lexicon.fillers | word_lists().asking | word_lists().loose | sentence.paragraph.source.identity
    return bool(found) and found.isdisjoint(asked)


def _unclaimed(stated: ProseFigure, others: Sequence[ProseFigure], sentence: Sentence) -> frozenset[str]:
    """The stems of the sentence that are not just other figures' names."""
    text = sentence.paragraph.text
    theirs = [span for other in others if _stands_apart(other, stated, text) for span in other.name]
    # What follows the last of "tea (4%) and rice (9%)" is said of them all.
    theirs = [
        span for span in theirs if span.start < others[-1].figure.end or not text.startswith(")", span.start)
    ]
    free = tokens_in(text, [sentence.span], [*theirs, *stated.foreign])
    opening = tokens_in(text, [stated.opening], [*stated.foreign, *_first_member(stated, others, text)])
    return stems_of([*free, *opening])


def _first_member(stated: ProseFigure, others: Sequence[ProseFigure], text: str) -> list[Span]:
    """In "were Norway (7 million) and Sweden (2 million)", the opening's last word is the first figure's."""
    first = others[0]
    listed = all(text.endswith("(", 0, each.figure.start) for each in (first, stated))
    if not listed or first.family == stated.family:
        return []
    return [Span(text.rfind(" ", 0, first.figure.start - len(" (")) + 1, first.figure.start)]


def _stands_apart(other: ProseFigure, stated: ProseFigure, text: str) -> bool:
    """A figure that describes a noun, as in "under the $2 billion programme", keeps no words to itself."""
    return other.family != stated.family and not _DETERMINER.search(text, 0, other.figure.start)


def _closeness(topic: Topic, stated: ProseFigure, others: Sequence[ProseFigure], sentence: Sentence) -> float:
    """The question's coverage, with each word counting for less the further it is from the figure."""
    found = [t for t in tokens_in(sentence.paragraph.text, [sentence.span], stated.foreign) if t.stems]
    # The figures of a list stand equally near the words that they share.
    first = min(each.figure.start for each in others if each.name[:2] == stated.name[:2])
    found = [token for token in found if not first <= token.start < stated.figure.start]
    place = sum(token.start < first for token in found)
    total = 0.0
    for word in topic.words:
        wordings = Wanted((word,)).explained(sentence.stems)
        gaps = (abs(at - place) for at, token in enumerate(found) if wordings.intersection(token.stems))
        total += word.weight * max((exp(-gap / REACH) for gap in gaps), default=0.0)
    return total / (sum(word.weight for word in topic.words) or 1)


def _roundabout(stated: ProseFigure, name: list[Token], topic: Topic, sentence: Sentence) -> bool:
    """A whole is stated as "X was N". In "N of X" or "the effect on X was N", N is seldom all of X."""
    known = topic.explained(sentence.stems)
    hits = [token.start for token in name if token.start < stated.figure.start and known & set(token.stems)]
    if not hits:
        return True
    if sentence.paragraph.text.endswith("(", 0, stated.figure.start):
        return False
    return any(token.word in _OBLIQUE for token in name if hits[0] - NEAR < token.start < hits[0])

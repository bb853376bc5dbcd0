"""Finds the words that say what a thing is, what it is made of, or what a table or an issuer is."""

from collections.abc import Iterator

from clairfin.facts.prose.grammar import pattern
from clairfin.reasoners.local.prose.echoes import AMOUNT, ASKED_FOR, LIKELY, NO_CUE, REMAINDER, Echo
from clairfin.reasoners.local.prose.readings import Reading, part, rest
from clairfin.reasoners.local.prose.words import tokens, word_lists

DEFINING_COPULA = 0.9
ASIDE = 0.3

_COPULA = pattern(
    r"\b(?:is|are|was|were)\b(?! (?:not |also |\w+ly )?(?:\w+ed(?! to)|shown|paid|held|made|as follows)\b)"
    r"|: | [–—-] |, (?=an? )"
)
_SUBORDINATE = pattern(r"\b(?:that|which|who|where|when|if|because|also|should|may)\b")
_SEVERAL = pattern(r", | and | or ")
_INTRODUCES_TABLE = pattern(
    r"\b(?:table|chart|following)s?(?: table| chart)?s?(?: below| above)? "
    r"(?:(?:sets? (?:forth|out)|\w+s|is|are|show|present|summari[sz]e)\b(?<!tables))"
)
_AS_FOLLOWS = pattern(
    r"(?:\b(?:is|are|was|were|consist\w*|compris\w*)\b[\w ]{0,24})?\b(?:as follows|the following|below)\b|:$"
)
_CLOSING_BRACKET = pattern(r"\([^()]*\)\W*$")
_TRADES = "provider|manufacturer|producer|supplier|retailer|developer|operator|marketer|publisher|distributor"
_DESCRIBES_ITSELF = pattern(
    r"\b(?:is|are) (?=(?:an?|the|one of the) (?:[\w’'&,-]+ ){0,7}?"
    rf"(?:leader|(?:{_TRADES}|firm|bank|insurer)s?|compan(?:y|ies))\b"
    r"(?! (?:incorporated|organi[sz]ed|registered|limited)))"
    r"|\b(?=(?:designs?|manufactures?|develops?), \w+,? and)"
)


def linked(echo: Echo) -> Iterator[Reading]:
    """As in "X consists of Y", where a footnote may leave X to the row that it annotates."""
    sentence, text, want = echo.sentence, echo.text, echo.ask.want
    cues = [
        (found, ASKED_FOR if want in (name, "identity") else LIKELY)
        for name, link in word_lists().links.items()
        if want != "members" or name == "parts"
        for found in link.finditer(text)
    ]
    copula = DEFINING_COPULA if want in ("identity", "meaning", "person") else REMAINDER
    cues += [(found, copula) for found in _COPULA.finditer(text)]
    for found, strength in cues:
        answer, link = rest(sentence, found.end()), found[0].lower()
        amount = bool(answer and AMOUNT.match(answer[0].text))
        if not answer or (amount and want != "parts") or (want == "members" and link in ("is", "was")):
            continue
        if link.startswith("consider"):
            thing = part(sentence, text.index(" ", found.start()), found.end() - len("to be"))
            yield Reading(sentence, answer, (thing,), strength)
        subject = part(sentence, 0, found.end() if link.startswith("define") else found.start())
        # Only a sentence's main verb says what its subject is.
        aside = link.split(" ")[0].endswith("ing") or any(other.end() <= found.start() for other, _ in cues)
        aside = (aside or bool(_SUBORDINATE.search(subject.text))) and not link.startswith("define")
        yield Reading(sentence, (subject,), answer, strength - ASIDE * (aside or amount))


def definition(echo: Echo) -> Iterator[Reading]:
    yield from linked(echo)
    for found in word_lists().naming.finditer(echo.text):
        name, description = part(echo.sentence, found.end()), part(echo.sentence, 0, found.start())
        yield Reading(echo.sentence, (name,), (description,), LIKELY)
    if echo.ask.want in ("parts", "subject"):
        yield from echo.remainder(NO_CUE)


def members(echo: Echo) -> Iterator[Reading]:
    """An answer with several members has a comma or an "and"."""
    for reading in [*linked(echo), *echo.remainder()]:
        if len(reading.answer) > 1 or _SEVERAL.search(reading.answer[0].text):
            yield reading


def caption(echo: Echo) -> Iterator[Reading]:
    sentence, text = echo.sentence, echo.text
    opening, closing, unit = (cue.search(text) for cue in (_INTRODUCES_TABLE, _AS_FOLLOWS, _CLOSING_BRACKET))
    if opening and opening.start() < len(text) / 2:
        yield echo.reading((part(sentence, opening.end(), unit.start() if unit else None),), ASKED_FOR)
    elif closing and closing.start():
        yield echo.reading((part(sentence, 0, closing.start()),), LIKELY)


def business(echo: Echo) -> Iterator[Reading]:
    """An issuer says what it is near the start of its report."""
    found, paragraph = _DESCRIBES_ITSELF.search(echo.text), echo.sentence.paragraph
    subject = tokens(echo.text[: found.start()]) if found else ()
    itself = any(t.word in ("we", "company") or paragraph.source.identity & set(t.stems) for t in subject)
    if found and itself and (answer := rest(echo.sentence, found.end())):
        yield echo.reading(answer, ASKED_FOR - paragraph.position / len(paragraph.source.document.passages))

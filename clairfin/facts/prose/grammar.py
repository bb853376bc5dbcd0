"""The words by which a sentence ties its figures together: movement, comparison, cause and status."""

import re
from typing import NamedTuple

from clairfin.patterns import lazy

FIGURE = "§"
PERIOD = "¤"
"""A sentence is parsed with its figures and periods overwritten by these marks, so offsets are kept."""


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, position: int) -> bool:
        return self.start <= position < self.end


def pattern(source: str) -> re.Pattern[str]:
    return lazy(source, re.IGNORECASE)


def overwrite(text: str, spans: list[Span], mark: str) -> str:
    for start, end in spans:
        text = text[:start] + mark * (end - start) + text[end:]
    return text


RISE = (
    r"increas(?:e[ds]?|ing)|ris(?:e[ns]?|ing)|rose|gr[eo]w(?:n|s|th|ing)?|higher|climb(?:ed|s|ing)?"
    r"|(?<!made )(?<!make )(?<!makes )(?<!making )(?<!set )up|firmed|rall(?:y|ied)|recover(?:ed)?"
    r"|jump(?:ed|s)?|surg(?:e[ds]?|ing)|soar(?:ed)?|expan(?:d(?:ed|s|ing)?|sion)|widen(?:ed|s|ing)?|gained"
    r"|improv(?:e[ds]?|ing|ement)|accelerat(?:e[ds]?|ing|ion)|appreciated?|rais(?:e[ds]?|ing)|hiked?"
    r"|strengthen(?:ed|ing)?|rebound(?:ed)?|advanced(?![ -](?:econom|countr|foreign))|uptick|step-?up|pickup"
    r"|pick(?:ed|s)? up|spiked?|swell(?:ed)?"
)
FALL = (
    r"decreas(?:e[ds]?|ing)|f[ae]ll(?:en|s|ing)?|declin(?:e[ds]?|ing)|down|lower(?:ed)?|drop(?:ped|s|ping)?"
    r"|reduc(?:e[ds]?|ing|tions?)|shr[aiu]nk(?:ing)?|loosen(?:ed)?|slump(?:ed)?|tumbled?|retreat(?:ed)?"
    r"|contracted|contraction|compression|contract(?= in\b)|narrow(?:ed|s|ing)?|cut|worsen(?:ed|ing)?"
    r"|slow(?:ed|s|ing|down)?|step-?down|stepped down|cool(?:ed|ing)|abated?|reced(?:e|ed|ing)"
    r"|(?:eas|moderat)(?:e[ds]|ing|ion|e(?= in\b| further| so| over| to\b| somewhat|\W*$))"
    r"|(?<=to )(?:ease|moderate)|soften(?:ed|ing)?|decelerat(?:e[ds]?|ing|ion)"
    r"|depreciated|weaken(?:ed|ing)?|plunged?|slipped|dipped|slid|deteriorat(?:e[ds]?|ion)"
)
MOVEMENT = pattern(rf"(?<![\w-])(?:(?P<rise>{RISE})|(?P<fall>{FALL}))(?![\w-])")

ROUGHLY = (
    r"(?:(?:about|approximately|approx\.|around|roughly|nearly|almost|some|just|only|over|under|a|an|the"
    r"|further|another|net|still|estimated|close to|more than|less than|an average of)\s+)*"
)
COMPARISON = (
    r"compar(?:ed|es|ing) (?:\w+ly )?(?:to|with)|in comparison (?:to|with)|versus|vs\.?|relative to"
    r"|(?:as )?against|vis-[aà]-vis"
)
DEGREE = (
    r"(?:primarily|mainly|largely|mostly|principally|partly|partially|chiefly|predominantly|predominately"
    r"|substantially|in (?:large )?part)"
)
_PARTLY = r"(?:\w+ly |in (?:\w+ )?(?:part|measure) )?"
CAUSE = (
    rf"due {_PARTLY}to|because(?: of)?|owing to|as a (?:\w+ )?(?:result|consequence) of"
    r"|(?:driven|caused|led|helped|supported|boosted|fuell?ed|explained|impacted|affected|influenced|aided"
    r"|underpinned|prompted|motivated|spurred|triggered|propelled|held back|weighed down)"
    rf" {_PARTLY}by"
    r"|result(?:ed|ing|s) (?:\w+ly )?from|stem(?:s|med|ming)? (?:\w+ly )?from|thanks to|on account of"
    r"|on the back of|reflect(?:ing|ed|s)(?! in| as| on)|benefit+(?:ing|ed) from"
    r"|(?:(?<=was )|(?<=is )|(?<=were )|(?<=are )|(?<=be )|(?<=ly )|(?<=, ))attribut(?:able|ed) (?:\w+ly )?to"
    r"|(?:was|is|were|are) (?:\w+ly )?(?:the|a) result of"
)
OFFSET = rf"(?:{DEGREE} |more than |somewhat )?offset(?: \w+ly| in part)? by"
CONTRAST = r";|\b(?:while|whilst|whereas|but|although|though)\b"

CLAUSE_BREAK = pattern(
    rf"{CONTRAST}|\b(?:(?P<cause>(?:{DEGREE} )?(?:{CAUSE})|{OFFSET})|including|of which|out of which)\b"
    r"|, (?:which|with|as(?! of| at| compared| against| well| a ))\b"
)


_ASIDE = pattern(rf"\([^(){FIGURE}]*\)")


def direction_of(movement: re.Match[str]) -> int:
    return 1 if movement["rise"] else -1


def movements_in(text: str) -> list[re.Match[str]]:
    """In "growth slowed", growth is what moves."""
    found = list(MOVEMENT.finditer(text))
    return [each for each in found if each[0].lower() != "growth"] or found


def clause_spans(sentence: str) -> list[Span]:
    """Each clause starts with the word that joins it on."""
    plain = overwrite(sentence, [Span(*found.span()) for found in _ASIDE.finditer(sentence)], " ")
    starts = sorted({0, *(found.start() for found in CLAUSE_BREAK.finditer(plain))})
    return [Span(start, end) for start, end in zip(starts, [*starts[1:], len(sentence)], strict=True)]

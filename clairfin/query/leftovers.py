"""The item that a follow-up names: what is left once the words for what to do are gone."""

import re

from clairfin.query import cues
from clairfin.query.marks import words_of

WHY = cues.cue(
    cues.CAUSES.pattern,
    r"how come|(?<!-)explain(?:s|ed)?|(?:any |an? )?explanations?|what went (?:wrong|right)|what's behind",
    r"what(?:'s| is| was) (?:driving|causing|going on)|(?:what|which) accounts? for|drivers?|the cause",
    r"what happened(?: there)?$|(?:any )?(?:colou?r|commentary) on|down to what|the story",
)
DEGREE = cues.cue(
    r"(?:so|that|this|such an?) (?:much )?(?:high|low|large|small|big|weak|strong|much|sharp(?:ly)?|fast"
    r"|slow|bad)",
    r"any|a lot|(?:big|sharp|huge|steep)(?= (?:jump|drop|fall|rise|swing|increase|decline|change))",
)
MULTIPLIES = cues.cue(r"(?:doubled?|tripled?|halved?)(?=\W*$)")
ANNUALISED = cues.cue(r"^annuali[sz]ed(?=\W*$)|(?:per|a) year on average")
PRONOUN = cues.cue(
    r"(?-i:[Ii]t)(?! (?:true|the case|\w+ (?:that|to)) )|they|them",
    r"th(?:at|is|ose|ese) (?:figure|number|amount|one|total|line)s?",
    rf"th(?:at|is|ose|ese)(?=\W*$| (?:as|in|for|an?|the|of|per|to|{cues.AUXILIARY}|represent|come|make|mean"
    rf"|imply|give|leave|work|include|\w+(?:ed|ly))\b| {cues.CHANGES.pattern}| {cues.COMPARES.pattern})",
    r"(?:(?<=^is )|(?<=^was ))that|(?:(?<=^are )|(?<=^were )|(?<=of ))those",
)
_NOMINAL = r"values?|levels?|rate|nominal|large|main|annual|numbers? of|ones?"
"""Beside an item, these are a part of its name."""
_FILLER = cues.cue(
    r"(?:what|how|that|it)'s|figures?|numbers?|amounts?|terms|same|just|only|alone|now|back",
    r"exactly|roughly|approx(?:imately)?|specifically|happen(?:ed)?|represents?|st(?:an|oo)d|fast|quickly"
    r"|big",
    r"(?:look|looked|looking)(?: like)?|impl(?:y|ies|ied)|means?|gives?|leaves?|makes?(?: up)?",
    r"fared?|perform(?:ed)?|translates?|accounts? for|land(?:ed)?(?= at| in \W)|got",
    rf"{cues.COMMAND}|express(?:ed)?|put|convert|c[ao]mes?|go|over|relative|full[ -]year|(?:year[ -])?end",
    r"comparatives?|comparison|against|since|v|itself|cumulative(?:ly)?|part|portion|piece|bit|side|line"
    r"|period",
    r"overall(?= \W)|different|similar|far|equivalent|corresponding|see|know|like|basis|both|fully",
    _NOMINAL,
)
_LIGHT = cues.cue(
    r"spen[dt]|pa(?:y|id)|earn(?:ed)?|made|s(?:ell|old)|(?:report|record|book|post)(?:ed)?|generated?"
)
"""Alone, such a verb stands for the last item."""
LEVEL = cues.cue(
    r"(?:actual|absolute|underlying|raw) (?:figure|number|amount|level|value)s?|the (?:level|amount)s?"
    r"|itself|level(?=\W*$)",
    r"to what(?=\W*$)|just the (?:figure|number)s?",
)


def item_in(text: str) -> str:
    """From the first to the last word that does not say what to do."""
    asking = (
        DEGREE,
        WHY,
        LEVEL,
        MULTIPLIES,
        ANNUALISED,
        cues.EITHER_WAY,
        cues.COMPOUNDS,
        cues.CHANGES,
        cues.STEPS,
    )
    for cue in (PRONOUN, *asking, cues.POINTS, cues.PERCENT, cues.MONEY, *cues.BASES.values()):
        text = cue.sub(" ", text)
    return trimmed(text)


def trimmed(text: str) -> str:
    text = words_of(text)
    blanked = _FILLER.sub(lambda found: " " * len(found[0]), text)
    kept = [each.span() for each in re.finditer(r"\S+", blanked) if words_of(each[0])]
    if not kept or any(each.fullmatch(words_of(blanked)) for each in (cues.COMPARES, _LIGHT)):
        return ""
    start, end = kept[0][0], kept[-1][1]
    head = re.search(rf"(?i)(?:\b(?:{_NOMINAL}) (?:of )?)*$", text[:start])
    tail = re.match(rf"(?i)(?: (?:{_NOMINAL})\b)*", text[end:])
    return text[head.start() if head else start : end + (tail.end() if tail else 0)]

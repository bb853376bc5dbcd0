"""Finds what a figure is about: the words around it, less those that only report it."""

import re

from clairfin.facts.prose.grammar import COMPARISON, FALL, FIGURE, PERIOD, RISE, pattern

_REPORTING = (
    r"is|are|was|were|be|been|being|ha[sd]|have|having|will|would|should|did|does|st(?:ood|ands?)|s[ai]ts?"
    r"|c[ao]mes?(?: in| out)?|amount(?:ed|s|ing)?(?= to)|total(?:l?ed|l?ing|s)|reach(?:ed|es|ing)?|hits?"
    r"|r[au]ns?|post(?:ed|s|ing)|report(?:ed|s)|record(?:ed|s)|booked|logged|show(?:ed|s)|s(?:aw|ees?|een)"
    r"|h[eo]lds?|carri(?:ed|es)|deliver(?:ed|s)|ended|closed|finished(?! goods)|generated?|produced"
    r"|br(?:ought|ings?)(?: in)?|t(?:ook|akes?)(?: in| up)?|incurred|ma(?:de|kes?)(?: up)?"
    r"|contribut(?:ed|es?)|account(?:ed|s)? for|represent(?:ed|s|ing)?|worth|remain(?:ed|s)?|stay(?:ed|s)?"
    r"|averaged|puts?|sets?|gets?|got|expect(?:ed|s)?|project(?:ed|s(?= \w))|forecasts?|estimated|budgeted"
    r"|says?|said|swung|went|goes|turned|left|leaving|flat|unchanged|numbered|doubled|tripled|halved"
)
_PADDING = (
    r"about|approximately|around|roughly|nearly|almost|some|just|only|still|already|again|also|even so|even"
    r"|then|now|alone|(?:more|less|fewer) than|close to|at least|well|further|another|meanwhile|however"
    r"|in (?:total|all)|a total of|a record|on average|(?:sharp|slight|most|large|main|modest|bare|strong)ly"
    r"|year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|on the year|a (?:year|month)(?! ?-)|full[- ]year|sequentially"
    r"|(?:the )?same (?:period|stretch)|(?:the |this )(?:company|firm|business|country|report)(?:'s)?"
    r"|management|(?-i:[Ii]t)|its|they|their|we|our|this|that|these|which|there|while|whereas|but|(?:al)?though|yet"
    r"|earlier|positive|negative|better|worse"
)
_LINK = (
    r"(?:the|an?|of|in|for|at|on|to|from|by|between|and|or|as|with|during|over|under|above|below|than|since"
    rf"|through|into|within|after|{COMPARISON}|including)"
)
_TIME = r"(?:fiscal|financial|calendar|year(?:[- ]end)?|end|close|period|quarter|ended|ending|early|mid|late)"
_DATING = pattern(
    rf"(?:(?<![\w-])(?:{_LINK}|{_TIME})[\s-]+)*{PERIOD}+(?:'s)?(?: (?:year[- ]end|period|quarter))?"
    r"|\b(?:for|in|during|over|at|ended) (?:the |those |that )?(?:full |fiscal )?"
    r"(?:year(?:[- ]end)?|quarter|period|month|three months)(?![\w-])"
)
_CUT = "\0"
_TITLE = r"(?-i:(?:Higher|Lower|Advanced) [A-Z][a-z])|higher education|expected (?:return|credit)|held[- ]"
"""A name that opens with a word which would otherwise be dropped."""
_DROPPED = pattern(
    rf"(?<![\w-])(?!growth|{_TITLE})(?:{_REPORTING}|{_PADDING}|{RISE}|{FALL}|more|less)(?![\w-])|{FIGURE}+"
)
_LOOSE_ENDS = pattern(rf"^(?:{_LINK}(?![\w&'-])|[\s,:;.)–—~+-])+|(?:(?<![\w&-]){_LINK}|[\s,:;.(–—~+-])+$")
_SOURCE = pattern(r"\b(?:according to|as per)\b[^,]*,?|^[^,]*?\b(?:says|said|notes|shows|reports) that\b")
_COMMENT = pattern(
    r"[;:—]| [–-] |,(?! [\w-]+(?: [\w-]+)?(?:,| and| &) )|, (?:an?|the|its|up|down|or|and|\w+ing|well|just)\b"
    r"|\b(?:as (?!an? |of |at )|after(?! tax)|despite|amid|when|because|than|that(?= [a-z]+(?:s|ed)\b))\b"
)


def subject_in(words: str) -> str:
    """`words` have their figures and periods masked."""
    words = _DROPPED.sub(_CUT, _DATING.sub(_CUT, _SOURCE.sub(_CUT, words)))
    subject = " ".join(" ".join(_LOOSE_ENDS.sub("", piece) for piece in words.split(_CUT)).split())
    return subject if subject.count("(") == subject.count(")") else re.sub(r"[()]", "", subject)


def without_comment(tail: str) -> str:
    """The words after a figure, up to where the writer starts to remark on it."""
    comment = _COMMENT.search(tail)
    return tail[: comment.start()] if comment else tail

"""Finds what a figure is about: the words around it, less those that only report it."""

import re

from clairfin.documents.prose.grammar import COMPARISON, FALL, FIGURE, PERIOD, RISE, pattern

_REPORTING = (
    r"is|are|was|were|be|been|being|ha[sd]|have|having|will|would|should|did|does|st(?:ood|ands?)|s[ai]ts?"
    r"|c[ao]mes?(?: in| out)?|coming in|amount(?:ed|s|ing)(?= to)|total(?:l?ed|l?ing|s)|reach(?:ed|es|ing)?"
    r"|hits?|r[au]ns?|running|post(?:ed|s|ing)|report(?:ed|s|ing)|record(?:ed|s|ing)|book(?:ed|s|ing)"
    r"|register(?:ed|s)|logged|show(?:ed|s|ing)|s(?:aw|ees?|een)|h[eo]lds?|carri(?:ed|es)|deliver(?:ed|s)"
    r"|achiev(?:ed|es)|(?:ended|closed|finished)(?: out)?|generat(?:ed|es|ing)|produced"
    r"|br(?:ought|ings?)(?: in)?|bringing|t(?:ook|akes?)(?: in| up)?|taking|incur(?:red|s)|recogni[sz]ed"
    r"|contribut(?:ed|es|ing)|ma(?:de|kes?)(?: up)?|account(?:ed|s|ing) for|represent(?:ed|s|ing)"
    r"|constituted|equal(?:l?ed|s)?|equivalent|worth|valued|remain(?:ed|s)|stayed|settled|landed|clocked"
    r"|printed|peaked|bottomed|measured|averaged|yielded|supplied|puts?|sets?(?: aside)?|gets?|got"
    r"|receiv(?:ed|es?)|allocat(?:ed|es)|earmark(?:ed|s)|provides|pencill?(?:ed|s) in|expect(?:ed|s)?"
    r"|project(?:ed|s(?= \w))|forecasts?|estimate[ds]|budget(?:ed|s)|target(?:ed|s)|plan(?:ned|s(?= to))"
    r"|anticipate[ds]|envisage[ds]|aims|says?|said|swung|turned|worked out|went|goes|go|leaving|left|owed"
    r"|operated|spen(?:t|ds)|absorb(?:ed|s)|consumed|added up|changed|moved|flat|unchanged|steady|stable"
    r"|giving"
)
_PADDING = (
    r"about|approximately|around|roughly|nearly|almost|some|just|only|still|already|again|also|even|then|now"
    r"|alone|(?:more|less|fewer) than|close to|at least|well|mere(?:ly)?|further|another|respectively"
    r"|meanwhile|however|overall(?=,)|in (?:total|all)|altogether|by contrast|sharply|slightly|modestly"
    r"|marginally|strongly|steeply|significantly|substantially|steadily|markedly|considerably|notably"
    r"|a record|hefty|healthy|solid|strong|modest|year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|on the year|a year"
    r"|full[- ]year|(?:the )?(?:same|corresponding) period"
    r"|(?:the |this |that )(?:company|group|firm|business|retailer|country|report"
    r"|filing)(?:'s)?(?! [a-z]+ segment)|it|its|they|their|we|our|this|that|these|which|there|while|whereas"
    r"|but|although|though|when|management|(?:on|in) (?:the|its) (?:books|balance sheet)|the figure"
    r"|levels?(?! \d)|earlier"
)
_LINK = (
    r"(?:the|an?|of|in|for|at|on|to|from|by|between|and|or|as|with|during|over|under|above|below|than|since"
    rf"|through|into|{COMPARISON}|fiscal|financial(?= year)|calendar|year(?:[- ]end)?|end|close|period"
    r"|including)"
)
_DATING = pattern(
    rf"(?:(?<![\w-]){_LINK}[\s-]+)*{PERIOD}+(?:'s)?(?: (?:year[- ]end|period|budget(?! [ds])))?"
)
_DROPPED = pattern(rf"(?<![\w-])(?:{_REPORTING}|{_PADDING})(?![\w-])|{FIGURE}+")
_MOVES = re.compile(rf"(?<![\w-])(?!growth)(?:{RISE}|{FALL}|more|less)(?![\w-])", re.IGNORECASE)
_LOOSE_ENDS = pattern(rf"^(?:{_LINK}(?![\w&'-])|[\s,:;.()-])+|(?:(?<![\w&-]){_LINK}|[\s,:;.(-])+$")
_SOURCE = pattern(
    r"\b(?:according to|as per|per the)\b[^,]*,?|^[^,]*?\b(?:says|said|notes|noted|shows|states"
    r"|reports) that\b|\b(?:the )?(?:IMF|Fund|staff|BIS|government|authorities|ministry|central bank"
    r"|budget)(?: staff)?(?= (?:expect|project|forecast|estimate|see|put|allocate|set|earmark|plan|target"
    r"|provide|budget|aim|pencil)s?\b)"
)
_COMMENT = pattern(
    r"[;:]|,(?! [\w-]+(?: [\w-]+)?(?:,| and| &) )|, (?:an?|the|its|up|down|or|and|\w+ing|well|just)\b"
    r"|\b(?:as (?!an? |of |at )|after|despite|amid|when|because|than)\b"
)
_CUT = "\0"


def subject_in(words: str) -> str:
    """`words` have their figures and periods masked."""
    words = _MOVES.sub(_CUT, _DROPPED.sub(_CUT, _DATING.sub(_CUT, _SOURCE.sub(_CUT, words))))
    pieces = (_LOOSE_ENDS.sub("", piece) for piece in words.split(_CUT))
    subject = " ".join(" ".join(pieces).split())
    return subject if subject.count("(") == subject.count(")") else re.sub(r"[()]", "", subject)


def without_comment(tail: str) -> str:
    """The words after a figure, up to where the writer starts to remark on it."""
    comment = _COMMENT.search(tail)
    return tail[: comment.start()] if comment else tail

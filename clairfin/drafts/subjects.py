"""Finds what a figure is about: the words around it, less those that only report it."""

import re

from clairfin.facts.prose.grammar import COMPARISON, FALL, FIGURE, PERIOD, RISE, ROUGHLY, pattern

_REPORTING = (
    r"is|are|was|were|be|been|being|ha[sd]|have|having|will|would|should|did|does|st(?:ood|ands?)|s[ai]ts?"
    r"|c[ao]mes?(?: in| out)?|coming in|amount(?:ed|s|ing)?(?= to)|total(?:l?ed|l?ing|s)|reach(?:ed|es|ing)?"
    r"|hits?|r[au]ns?|running|post(?:ed|s|ing)|report(?:ed|s|ing)|record(?:ed|s|ing)|book(?:ed|s|ing)"
    r"|register(?:ed|s)|logged|show(?:ed|s|ing)|s(?:aw|ees?|een)|h[eo]lds?|carri(?:ed|es)|deliver(?:ed|s)"
    r"|achiev(?:ed|es)|rang up|(?:ended|closed|finished(?! goods))(?: out)?|generat(?:ed?|es|ing)|produced"
    r"|br(?:ought|ings?)(?: in)?|bringing|t(?:ook|akes?)(?: in)?|taking|incur(?:red|s)|recogni[sz]ed"
    r"|contribut(?:ed|es?|ing)|ma(?:de|kes?|king)|account(?:ed|s|ing)? for|represent(?:ed|s|ing)?"
    r"|constitute[ds]?|equal(?:l?ed|s|l?ing)?|equivalent|worth|valued(?= at *$)|tied to|linked to|wants to"
    r"|agreed to pay|remain(?:ed|s)?|stay(?:ed|s)?|settled|landed|clocked|printed|peaked|bottomed|measured"
    r"|averag(?:ed|es|ing)|puts?|sets?(?: aside)?|gets?|got|receiv(?:ed|es?)|allocat(?:ed|es)"
    r"|earmark(?:ed|s)|provides|pencill?(?:ed|s) in|expect(?:ed|s)?|project(?:ed|s(?= \w))|forecasts?"
    r"|estimate[ds]?|budget(?:ed|s)|target(?:ed|s|ing)|planned|anticipate[ds]|envisage[ds]|assume[ds]|aims"
    r"|says?|said|swung|turned|worked out|went|goes|go|leaving|left|absorb(?:ed|s)|consume[ds]"
    r"|(?:little )?changed|moved|flat|unchanged|steady|stable|giving|sent(?: home)?|drew|kept|likely|implies"
    r"|implying|marking|revised|(?:due|plans?|poised|on track|slated)(?= to)"
)
_PADDING = (
    r"about|approximately|around|roughly|nearly|almost|some|just|only|still|already|again|also|even|then|now"
    r"|alone|(?:more|less|fewer) than|close to|at least|well|mere|further|another|meanwhile|however|after"
    r"|before(?= \0)|overall(?=,)|in (?:total|all)|a total of|altogether|by contrast|in contrast|as a whole"
    r"|a record|on average|(?!(?:month|quarter|week|dai|year|fami|supp|ita|ju|assemb|ear|whol|ful|part"
    r"|monopo|ral)ly)[a-z]{2,}ly|hefty|healthy|solid|strong|modest|sizeable|robust|sharp|slight|steep"
    r"|whopping|respectable|original|year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|on the year|a (?:year|month)"
    r"|full[- ]year|(?:the )?(?:same|corresponding) period"
    r"|(?:the |this |that )(?:company|group|firm|business|retailer|country|report"
    r"|filing)(?:'s)?(?! [a-z]+ segment)|its own|it|its|they|their|we|our|this|that|these|which|there|while"
    r"|whereas|but|although|though|when|(?:on|in) (?:the|its) (?:books|balance sheet)|the figure"
    r"|levels?(?! \d)|earlier|(?:largest|biggest) (?:part|share|chunk)|pile|tally|on hand|basis|larger"
    r"|smaller|bigger|greater|wider|narrower|faster|slower|times"
)
_LINK = (
    r"(?:the|an?|of|in|for|at|on|to|from|by|between|and|or|as|with|during|over|under|above|below|than|since"
    rf"|through|into|within|behind|{COMPARISON}|including)"
)
_TIME = r"(?:fiscal|financial|calendar|year(?:[- ]end)?|end|close|period|quarter|ended|ending|early|mid|late)"
_DATING = pattern(
    rf"(?:(?<![\w-])(?:{_LINK}|{_TIME})[\s-]+)*{PERIOD}+(?:'s)?(?: (?:year[- ]end|period|quarter"
    r"|(?:federal |national )?budget(?! [ds])))?"
    r"|\b(?:for|in|during|over) the (?:full |fiscal )?(?:year|quarter|period|month)\b(?![\w-])"
)
_CUT = "\0"
TITLE = r"(?-i:(?:Higher|Lower|Advanced)(?= [A-Z][a-z]))|higher(?= education)"
"""A word of a name, which elsewhere says that something moved."""
# Names that open with a word that would otherwise be dropped.
_TERMS = (
    r"expected (?:return|rate|life|term|volatility|credit|dividend)|projected benefit"
    r"|estimated (?:fair|useful)|held[- ](?:for|to)|take rate|run rate|made in|(?-i:IT)"
    rf"|{TITLE}"
)
_DROPPED = pattern(rf"(?<![\w-])(?:(?P<term>{_TERMS})|{_REPORTING}|{_PADDING})(?![\w-])|{FIGURE}+")
_MOVES = pattern(
    rf"(?<![\w-])(?!growth|{TITLE}|advanced (?!to|by|from|in)[a-z]|expansion [a-z]{{4}})(?:{RISE}|{FALL}|more"
    r"|less)(?![\w-])"
)
_LOOSE_ENDS = pattern(rf"^(?:{_LINK}(?![\w&'-])|[\s,:;.)-])+|(?:(?<![\w&-]){_LINK}|[\s,:;.(-])+$")
_SOURCE = pattern(
    r"\b(?:according to|as per|per the)\b[^,]*,?|^[^,]*?\b(?:says|said|notes|noted|shows|states"
    r"|reports) that\b|\b(?:the )?(?:IMF|Fund|staff|BIS|government|authorities|ministry|central bank|budget"
    r"|management)(?: staff)?(?= (?:is )?(?:expect|project|forecast|estimate|see|put|allocate|set|earmark"
    r"|plan|target|provide|budget|aim|pencil|assume)(?:s|ing)?\b)|\bthe (?:IMF|Fund|report)'s|, an? [^,]+,"
)
_COMMENT = pattern(
    r"[;:]|,(?! [\w-]+(?: [\w-]+)?(?:,| and| &) )|, (?:an?|the|its|up|down|or|and|\w+ing|well|just)\b"
    r"|\b(?:as (?!an? |of |at |[a-z]+s\b(?: (?:in|for) |\W*$))|after|despite|amid|when|because|than"
    r"|that(?= [a-z]+(?:s|ed)\b))\b"
)
# A verb that says what was done with the money is part of the metric. Any other only leads up to the figure.
DEALINGS = (
    r"paid|repaid|used|provided|issued|raised|acquired|purchased|repurchased|borrowed|invested|disbursed"
    r"|declared|exported|imported|employed|earned|burned|opened|added|distributed|collected|impaired|granted"
    r"|redeemed|owed|returned|sold|lent|saved|wr(?:ote|itten) (?:off|down)"
)
_LEADING_VERB = re.compile(
    rf"(?<=\w )(?!(?:{DEALINGS})\b)(?:[a-z]{{2,}}[^e\W]ed(?: (?:in|out))?"
    r"|costs?(?: the \w+| [A-Z]\w+)(?= *$)|cost(?= *$))(?=(?: (?:to|at|an?|about|around|roughly|nearly"
    r"|almost|some|over|just|more than))* *$)|\b(?:(?<=to )|(?<=will )|(?<=should ))(?:average|total|cost"
    r"|yield|raise|fetch|produce|provide|post|record)\b"
)
# Any other verb is known by its place: before an article, after "will", or last in words that have no other.
_PARTICLE = r"(?: (?:in|out|off|up|back|away|home))?"
_NO_VERB = rf"(?!(?:{DEALINGS}|spent|lost|bought|{_LINK}|{RISE}|{FALL}|per|net|outside|across|all|both)\b)"
_PLACED_VERB = re.compile(
    rf"(?<=[\w{PERIOD}] ){_NO_VERB}[a-z]+(?<!ing){_PARTICLE}(?= (?:an?|its) (?!year|month|quarter|share))"
    rf"|(?:(?<=will )|(?<=would )|(?<=should )){_NO_VERB}[a-z]+{_PARTICLE}\b"
)
_LAST_WORD = re.compile(rf"(?<=[\w{PERIOD}] ){_NO_VERB}[a-z]+{_PARTICLE}(?= {ROUGHLY}$)")
_KNOWN_VERB = pattern(rf"\b(?:{_REPORTING}|{DEALINGS}|spent|lost|bought|{RISE}|{FALL})\b|[:,;]|^\W*{_LINK} ")
_DILUTION = pattern(r"\b(?:diluted|basic)\b")
_AS_NOUNS = [
    (pattern(source), noun)
    for source, noun in (
        (r"\b(?:spent|spends?|invested) (?=property|plant|equipment|PP&E|fixed assets)", "purchases of "),
        (r"\b(?:spent|spends?) (?=\w)", "spending on "),
        (r"\b(?:bought back|repurchased) (?:common )?(?:stock|shares)$", "share repurchases"),
        (r"\bearned (?=(?:an? )?(?:return|margin|net|operating|gross|interest|revenue|profit))(?:an? )?", ""),
        (r"\bearned (?:operations|operating)$", "operating income"),
        (r"\blost (?:operations|operating)$", "operating loss"),
        (r"\bearned(?= (?:diluted|basic)$|$)", "net income"),
        (r"\blost(?= (?:diluted|basic)$|$)", "net loss"),
        (r"\bemployed(?:.* (?:people|staff|workers))?$", "number of employees"),
        (r"\b(?:operations|operating activities) cash(?: flow)?$", "operating cash flow"),
        (r"\bwr(?:ote|itten) (?:off|down)\b", "impairment of"),
        (r"\bsold(?= (?:goods|products)(?: and services)?$).*", "sales"),
        (r"\blent\b", "loans disbursed"),
        (r"\beconomy$|\beconomic output\b", "real GDP"),
        (r"\bexported\b", "exports of"),
        (r"\bimported\b", "imports of"),
        (r"\bborrowed(?: a net)?\b", "borrowing"),
        (r"\bburned cash\b", "cash used"),
        (r"\bowed\b ?", ""),
    )
]


def subject_in(words: str) -> str:
    """`words` have their figures and periods masked."""
    words = _DATING.sub(_CUT, _SOURCE.sub(_CUT, words))
    words = _MOVES.sub(_CUT, _DROPPED.sub(lambda found: found["term"] or _CUT, words))
    pieces = (_LOOSE_ENDS.sub("", piece) for piece in words.split(_CUT))
    subject = " ".join(" ".join(pieces).split())
    return subject if subject.count("(") == subject.count(")") else re.sub(r"[()]", "", subject)


def without_verb(lead: str) -> str:
    """The words before a figure, without the verb that brings it in."""
    rest = _PLACED_VERB.sub(_CUT, _LEADING_VERB.sub(_CUT, lead))
    return rest if rest != lead or _KNOWN_VERB.search(lead) else _LAST_WORD.sub(_CUT, lead)


def without_comment(tail: str) -> str:
    """The words after a figure, up to where the writer starts to remark on it."""
    comment = _COMMENT.search(tail)
    return tail[: comment.start()] if comment else tail


def per_share(subject: str, printed: str) -> str:
    """The name of a figure that is printed as "$2 per diluted share"."""
    dilution = _DILUTION.findall(f"{subject} {printed}")[:1]
    name = _DILUTION.sub("", subject).replace("net income", "earnings").replace("per share", "")
    return " ".join([*dilution, *name.split(), "per share"])


def as_a_metric(subject: str) -> str:
    """What a company earned is its net income, and what it spent on plant is its purchases of it."""
    for verb, noun in _AS_NOUNS:
        subject = verb.sub(noun, subject)
    return subject.strip().removesuffix(" of")

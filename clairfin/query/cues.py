"""The words by which a question says what to do with its figures."""

import re

from clairfin.facts.prose.grammar import FALL, RISE
from clairfin.patterns import lazy


def cue(*alternatives: str) -> re.Pattern[str]:
    """Any of these, as whole words and in any letter case."""
    return lazy(rf"(?<![\w&-])(?:{'|'.join(alternatives)})(?![\w&-])", re.IGNORECASE)


AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|will|would|can|could|should)"
WH = r"(?:what|what's|how|which|why|who|whom|when|where)"
COMMAND = (
    r"(?:give|tell|show|list|find|get|pull|return(?= the| me)|provide|state(?= the)|report(?= the)|calculate"
    r"|compute|work out|look up|extract|name(?= the)|describe|explain|summari[sz]e|identify|compare|check)"
)
_OVER_TIME = (
    r"y-?o-?y|y/y|q-?o-?q|q/q|m-?o-?m|m/m|(?:year|quarter|month)[ -](?:on|over)[ -](?:year|quarter|month)"
)
_NO_LIMIT = r"(?! than \W?\d| to \W?\d)"
_ABOVE = r"higher|greater|larger|bigger|more|better|faster|stronger|longer|above|exceed(?:s|ed|ing)?|over"
_BELOW = r"lower|smaller|less|fewer|worse|slower|weaker|shorter|cheaper|below|under"

RISES = cue(RISE, r"gain|add(?:ed)?(?! up| together)|grows?|improv\w+")
FALLS = cue(FALL, r"shrink|ease|lose|lost|shed|contract(?! \w)")
CHANGES = cue(
    rf"(?:(?:go|goes|went|gone|come|came|pick(?:ed)?) )?(?<!add )(?:{RISE}|{FALL}){_NO_LIMIT}|chang"
    r"(?:e[ds]?|ing)|chg|mov(?:e[ds]?|ement)",
    r"gain|delta|sw[iu]ng|variance|variation|diff(?:erences?|er)?|ease|contract(?! \w)|add(?! up)",
    rf"(?:more|less|fewer|larger|bigger|smaller){_NO_LIMIT}|vs\.?|versus|compared?|shed|lose",
    _OVER_TIME,
)
MOVES = cue(rf"(?!growth)(?:{RISE}|{FALL})|grows?|fastest")
GROWS = cue(r"gr[eo]w(?:n|s|th|ing)?|fastest|faster|slowest")
COMPOUNDS = cue(r"CAGR|compound(?:ed)?(?: annual)?(?: growth)?(?: rate)?|annuali[sz]ed growth(?: rate)?")
YEARLY = cue(r"y-?o-?y|y/y|year[ -](?:on|over)[ -]year|annual")
STEPS = cue(r"q-?o-?q|q/q|m-?o-?m|m/m|sequential(?:ly)?|(quarter|month)[ -](?:on|over)[ -]\1")
PERCENT = re.compile(r"%|\b(?:per ?cent(?:ages?)?|pct|percents)\b(?![ -]points?)(?: terms)?", re.IGNORECASE)
POINTS = cue(r"(?:per ?cent(?:age)?|basis|%)[ -]points?|points|pps?|ppts?|bps?|pts")
MONEY = cue(r"dollars?|pounds|euros|rupees|absolute|[$€£]|(?:m|b|tr)illions?|thousands?|crores?")
COUNTS = cue(
    r"how many(?! (?:per ?cent|basis|points|dollars|pounds|euros|cents|pence|times|[mb]illion))|number of"
    r"|no\.? of|count|#"
)
AVERAGES = cue(r"average[ds]?|avg|mean")
ADDS = cue(
    r"(?:in )?total(?:l?ed)?|sum(?: total)?|combined|together|altogether|add(?:s|ed|ing)?(?: up(?: to)?)?"
    r"|cumulative(?:ly)?",
    r"in all|aggregate|plus|both",
)
SHARES = (
    r"(?:share|percent(?:age)?|per cent|pct|%|proportion|fraction|portion|part|contribution|weight|mix|slice)"
)
BELOW = cue(_BELOW, "<")
LESSER = cue(_BELOW.removesuffix("|below|under"), "below(?! \\d)")
COMPARES = cue(_ABOVE, _BELOW, r"at least|at most|[<>]|outweigh\w*|beat")
HIGHEST_WORDS = (
    r"highest|widest|longest|heaviest|steepest|sharpest|main(?= source)|largest|biggest|most|greatest|top"
    r"(?! \d)|best|peak(?:ed)?|fastest|strongest|max(?:imum)?|leading"
)
LOWEST_WORDS = (
    r"lowest|narrowest|shortest|cheapest|thinnest|smallest|least|worst|weakest|slowest|min(?:imum)?"
    r"|fewest|trough|bottom(?:ed)? out|how low"
)
EXTREMES = cue(
    HIGHEST_WORDS,
    LOWEST_WORDS,
    r"higher|greater|larger|bigger|more|faster|better|lower|smaller|less|fewer|worse",
)
SUPERLATIVES = cue(HIGHEST_WORDS, LOWEST_WORDS, "how high")
LOWEST = cue(LOWEST_WORDS, _BELOW)
NEGATIONS = cue(r"not|never|\w+n't|no (?:more|less|fewer|\w+er)")
NOT_READ = cue(
    NEGATIONS.pattern,
    rf"(?:second|third|next|2nd|3rd)[ -](?:{HIGHEST_WORDS}|{LOWEST_WORDS})",
)
"""A comparison with one of these would be answered as if it lacked it."""
EITHER_WAY = cue(
    rf"(?:(?:go|gone|going|revised|pick) )?(?:{RISE}|{FALL}|better|worse|more|less|ease|larger|bigger"
    r"|smaller|grow)"
    rf"(?: or |/)(?:an? |go |come )?(?:{RISE}|{FALL}|better|worse|more|less|ease|larger|bigger|smaller"
    r"|contract|grow)",
    r"which (?:way|direction)|direction(?=\W*$)|(?:what|in what) direction|(?:the )?trend(?: in| of)?",
)
CAUSES = cue(
    r"why|reasons?|reasoning|rationale|drivers? (?:of|behind)|(?:main|key|primary) drivers?|factors?|blamed?",
    r"(?:what|which)(?: \w+){0,2} (?:caused?|causes|drove|drives?|driving|led to|explains?|explained"
    r"|pushed|kept|lifted|prompted|triggered|gave rise)",
    r"what (?:made|makes)(?! up)|explanation",
    r"(?:is|was|lay|lies|were) behind|(?:driven|caused|explained|influenced) by\W*$|(?:due|attributable"
    r"|attributed) to\W*$",
    r"attribute|credit(?= for)|causes? (?:of|for)",
)
PRONOUNS = cue(r"it|they|them|that(?! \w)|that(?= come)|this(?! \w)|those|these")
BASES = {
    "forecast": cue(
        r"forecast(?:s|ed)?|project(?:ed|ions?)|expect(?:s|ed)?|guidance|outlook|will|anticipated?"
    ),
    "budget": cue(r"budgeted|budget(?! (?:deficit|balance|surplus))|planned|allocated|allocation"),
    "target": cue(r"target(?:s|ed)?|aim(?:s|ing)?|goal"),
    "estimate": cue(r"estimated?"),
    "revised": cue(r"revised|restated"),
    "actual": cue(r"actual(?:ly)?|outturn"),
}
TO_DATE = cue(
    r"(?P<trailing>[TL]TM|(?<!each of the )(?<!which of the )(?:trailing|last|past|latest) "
    r"(?:(?:twelve|12)[ -]months?|(?:four|4) quarters))",
    r"F?YTD|(?:fiscal )?year[ -]to[ -]date|so far this (?:fiscal )?year|so far(?= in (?:FY|\d))",
)
WHOLE_YEAR = cue(r"(?:full|whole|entire)[ -]year|annual|yearly|(?:per|a|each) year")
FREQUENCIES = {1: cue(r"monthly|(?:per|a|each) month"), 3: cue(r"quarterly|(?:per|a|each) quarter")}

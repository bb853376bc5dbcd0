"""The grammar's own words: those that say what to do with figures, as against those that name them."""

import re


def words(*alternatives: str) -> re.Pattern[str]:
    """A pattern for any of the alternatives, as whole words in any letter case."""
    return re.compile(rf"(?<![\w-])(?:{'|'.join(alternatives)})(?![\w-])", re.IGNORECASE)


AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|will|would)"
ROUGHLY = r"(?:(?:roughly|about|approximately|around) )?"
COMMAND = r"(?:please )?(?:calculate|compute|give|tell|show|list|find|state|provide|get|work out)(?: me)?"
PERCENT = r"(?:percent(?:age)?|per cent|%)"
SHARE = rf"(?:{PERCENT}|proportion|share|fraction|portion|slice)"
TIMES = r"(?:fiscal |financial )?(?:years?(?:\(s\))?|FYs?|periods?|quarters?|months?|dates?)"
YEARLY = r"year[- ]o(?:n|ver)[- ]year|y-?o-?y|y/y|annual"
SEQUENTIAL = words(r"(?:quarter|month)[- ]o(?:n|ver)[- ](?:quarter|month)|[qm]-?o-?[qm]|sequential(?:ly)?")
PRICES = words(r"(?:consumer )?prices?(?: of)?(?! index)")

RISE = (
    r"ris(?:e|es|en|ing)|rose|increas(?:e|es|ed|ing)|gr[oe]w(?:s|n|ing)?|(?:go(?:ne|ing)?|went) up"
    r"|expand(?:ed|ing)?|widen(?:ed|ing)?|climb(?:ed)?|jump(?:ed)?|accelerated?|strengthen(?:ed)?"
    r"|pick(?:ed)? up|surged?|soar(?:ed)?|speed up|gain(?:ed)?(?= (?:the )?(?:most|more|least)\b)"
    r"|(?:appreciat|rebound)(?:e|ed)?(?= (?:in|between|from|by|or)\b)"
)
FALL = (
    r"f[ae]ll(?:s|en|ing)?(?! due| short)|decreas(?:e|es|ed|ing)|declin(?:e|es|ed|ing)|drop(?:ped)?"
    r"|(?:go(?:ne|ing)?|went|come) down|shr[iau]nk|narrow(?:ed|ing)?(?! money)|slow(?:ed)?|eased?"
    r"|contract(?:ed)?(?= (?:in|between|from|by|or)\b)|weaken(?:ed)?|reduced?|moderated?"
    r"|(?:cut|lowered|trimmed|depreciated?|slip|slide|slump|plunge)(?= (?:in|between|from|by|or)\b)"
)
BETTER, WORSE = r"improv(?:e|ed|ing|ement)", r"worsen(?:ed|ing)?|deteriorat(?:e|ed|ing)"
MOVE = r"chang(?:e|ed)|mov(?:e|ed)|evolved?|trend(?:ed)?|develop(?:ed)?|var(?:y|ied)|differ"
MOVEMENT = words(
    f"(?P<rise>{RISE})", f"(?P<fall>{FALL})", f"(?P<better>{BETTER})", f"(?P<worse>{WORSE})", MOVE
)

MORE = r"more|higher|larger|greater|bigger|faster|stronger|longer|wider|better|dearer"
LESS = r"less|fewer|lower|smaller|slower|weaker|shorter|cheaper|narrower|worse"
MOST = (
    r"most|highest|largest|greatest|biggest|fastest|strongest|longest|widest|best|top(?! ?line)|peak(?:ed)?"
)
LEAST = r"least|fewest|lowest|smallest|slowest|weakest|shortest|cheapest|worst"
DEGREE = words(f"(?P<high>{MORE})", f"(?P<low>{LESS})")
EXTREME = words(rf"(?:the |an? )?(?:(?P<high>{MORE}|{MOST})|(?P<low>{LESS}|{LEAST}))(?! than)")


def without(text: str, match: re.Match[str] | None) -> str:
    """A text with a match in it cut out."""
    return text if match is None else f"{text[: match.start()]} {text[match.end() :]}".strip()


def without_auxiliary(phrase: str) -> str:
    return " ".join(re.sub(rf"\b{AUXILIARY}\b(?: there\b)?", " ", phrase, count=1, flags=re.I).split())

"""Separates what a user asks from what they say about how to answer it."""

import re
from dataclasses import dataclass, field

from clairfin.documents.model import Statement
from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.units import CURRENCY_PATTERN, RATE_SCALES, SCALE_PATTERN, find_unit

_WH = r"(?:what|how|which|why|who|when|where|by (?:roughly |about )?(?:how|what)|(?:in|for|at) (?:which|what))\b"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|will)\b"
_COMMAND = r"(?:please )?(?:calculate|compute|give(?: me)?|tell me|show(?: me)?|list|find|state|provide|compare|get)\b"
_SENTENCE_END = re.compile(
    r"(?<=[?;])\s+|(?<=[a-z0-9)\]%][.!])(?<!\bvs\.)(?<!\bInc\.)(?<!\bNo\.)\s+(?=[A-Z])"
)
_NEXT_PART = re.compile(
    rf"(?:,? and |, )(?={_WH})(?!(?:which|who|when|where) (?:is|are|was|were)\b)|, and (?={_WH}|did\b)", re.I
)
_OPENS = re.compile(rf"(?:roughly |about |approximately )?(?:{_WH}|{_AUXILIARY})", re.I)
_LEAD_IN = re.compile(rf"[:,]\s*(?=(?:roughly |about )?(?:{_WH}|{_AUXILIARY}|{_COMMAND}))", re.I)
_ABOUT_ANSWERING = re.compile(
    r"\b(?:answers?|respon[ds]e?|question|information|judgments?|assum(?:e|ing)|perspective|line items|details"
    r"|financial metric|rely|relying|referenc\w+|analyst)\b",
    re.I,
)
_DEFINITION = re.compile(
    r"(?:define (?P<name>.+?) as|(?:where |here,? )?(?P<subject>[^=:]+?),? (?:here )?"
    r"(?:(?:is|are) (?:here )?(?:defined|calculated|computed|measured) (?:here )?as|=)):?\s*(?P<body>.+?)\.?",
    re.I,
)
_DEFINED_INLINE = re.compile(
    r"(?:, | \()(?:(?:defined|calculated|computed|measured) as:?|where (?P<name>[^=,]+?) (?:=|is(?: defined as)?))"
    r"\s(?P<body>(?:[^(),?]|,\s(?=\w+ and)|\([^()]*\))+)[),]?",
    re.I,
)
_ROUNDING = re.compile(
    r"(?:,? (?:and )?)?\(?(?:round(?:ed|ing)?\b[\w ]{0,20}? )?(?:to|with) (?:(?P<places>\w+) (?:decimal(?: place|s| point)?s?|dp)"
    r"|the nearest (?:whole )?(?P<nearest>\w+))\)?",
    re.I,
)
_UNIT = rf"(?:(?:{CURRENCY_PATTERN})\s?(?:{SCALE_PATTERN}|[mM]\b)?|(?:{SCALE_PATTERN})s?(?: of {CURRENCY_PATTERN})?)"
_UNIT_ASKED = re.compile(
    rf"[(,]?\s*\b(?:(?:answer|expressed|stated) )?(?:in (?:units of |terms of )?|as an? )(?P<unit>{_UNIT})"
    r"(?: terms)?\s*(?:\)|(?=[,?.]|$|and round))",
    re.I,
)
_STATEMENTS: dict[Statement, str] = {
    "cash_flow": r"cash ?flow statements?|statements? of cash ?flows?",
    "balance": r"balance sheets?|statements? of financial position",
    "income": r"income statements?|statements? of (?:income|operations|earnings)|P&L(?: statement)?",
}
_SOURCE = re.compile(
    r",?\s*\b(?:according to|as (?:reported|shown|stated|given|listed) (?:in|by|on)|based on|(?:as )?per (?:the|its))\b[^,?]*"
    r"|,?\s*[(\[](?:using|from|as shown|see|i\.e\.|e\.g\.)[^()\[\]]*[)\]]"
    rf"|,?\s*\b(?:(?:as )?(?:shown|listed|given|presented) )?(?:in|on|from|using) (?:the |its |this )?"
    rf"(?:{'|'.join(_STATEMENTS.values())}|table|chart)(?=\s*(?:[,?.]|$|in\b|for\b|between\b))"
    r"|,?\s*\bin (?:the|its) [^,?]{0,40}\b(?:review|report|filing|Article IV|deck|presentation|release|10-[KQ])\s*(?=[,?]|$)",
    re.I,
)
_GLOSS = re.compile(r"\s*\((?:[A-Z][A-Z&]{1,6}s?)\)")


@dataclass
class Request:
    """A user's message, taken apart."""

    parts: list[str] = field(default_factory=list)
    """The questions in it."""
    definitions: dict[str, str] = field(default_factory=dict)
    """Formulas that it gives, by name. The empty name stands for what is asked."""
    scale: str | None = None
    currency: str = ""
    decimals: int | None = None

    @property
    def wants_rate(self) -> bool:
        return self.scale in RATE_SCALES


def read_request(message: str) -> Request:
    request = Request()
    sentences = []
    for sentence in _SENTENCE_END.split(" ".join(message.replace("’", "'").split())):
        sentence = _UNIT_ASKED.sub(
            lambda m: _note_unit(request, m), _ROUNDING.sub(lambda m: _note_rounding(request, m), sentence)
        )
        if (
            (defined := _DEFINITION.fullmatch(sentence))
            and not _OPENS.match(sentence)
            and "?" not in sentence
        ):
            request.definitions[defined["name"] or defined["subject"]] = defined["body"]
        else:
            sentences.append(_DEFINED_INLINE.sub(lambda match: _note_definition(request, match), sentence))
    asked = [each for each in sentences if each.endswith("?") or _OPENS.match(each)]
    commanded = [
        each for each in sentences if re.search(_COMMAND, each, re.I) and not _ABOUT_ANSWERING.search(each)
    ]
    for sentence in asked or commanded[:1] or sentences[:1]:
        request.parts += _NEXT_PART.split(_question_first(sentence))
    request.parts = [part for part in request.parts if part.strip("?. ")] or [message]
    return request


def _note_rounding(request: Request, match: re.Match[str]) -> str:
    if nearest := match["nearest"]:
        unit = find_unit(nearest)
        request.scale, request.decimals = unit.scale if unit and unit.scale else request.scale, 0
    else:
        places = match["places"].lower()
        request.decimals = min(int(places), 8) if places.isdecimal() else SMALL_NUMBERS.get(places)
    return ""


def _note_unit(request: Request, match: re.Match[str]) -> str:
    unit = find_unit(match["unit"]) or find_unit(match["unit"].removesuffix("s"))
    if unit is None or (
        unit.currency and not unit.scale and match["unit"].lower().startswith(("euro", "sterl"))
    ):
        return match[0]
    request.scale, request.currency = unit.scale or request.scale, unit.currency or request.currency
    return " "


def _note_definition(request: Request, match: re.Match[str]) -> str:
    request.definitions[match["name"] or ""] = match["body"]
    return " "


def _question_first(sentence: str) -> str:
    """Puts "In 2019, what was X?" as "what was X, In 2019", and drops a lead-in that only instructs."""
    lead = None if _OPENS.match(sentence) else _LEAD_IN.search(sentence)
    if lead is None:
        return sentence
    opening, question = sentence[: lead.start()], _question_first(sentence[lead.end() :])
    if _ABOUT_ANSWERING.search(opening) or re.search("|".join(_STATEMENTS.values()), opening, re.I):
        return question
    return f"{question.rstrip('?. ')}, {opening[0].lower()}{opening[1:]}?"


def without_sources(question: str) -> tuple[str, str]:
    """A question without the phrases that say where to look, and those phrases."""
    sources = [*_SOURCE.findall(question), *_GLOSS.findall(question)]
    return _GLOSS.sub("", _SOURCE.sub(" ", question)), " ".join(sources)

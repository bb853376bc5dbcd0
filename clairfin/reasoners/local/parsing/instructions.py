"""Separates what a user asks from what they say about how to answer it."""

import re
from dataclasses import dataclass, field

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import CURRENCY_PATTERN, SCALE_PATTERN, find_unit
from clairfin.reasoners.local.parsing.cues import AUXILIARY, COMMAND, ROUGHLY, words

MOST_DECIMALS = 8
_WH = rf"(?:what|how|which|why|who|when|where|by {ROUGHLY}(?:how|what)|(?:in|for|at) (?:which|what))\b"
_SENTENCE_END = re.compile(
    r"(?<=[?;])\s+|(?<=[a-z0-9)\]%][.!])(?<!\bvs\.)(?<!\bInc\.)(?<!\bNo\.)\s+(?=[A-Z])"
    r"|(?<=[A-Z&]{3}\.)\s+(?=[A-Z])"
)
_NEXT_PART = re.compile(rf",? and (?={_WH})(?!which (?:is|are|was|were)\b)|, and (?=did\b)", re.I)
_OPENS = re.compile(rf"{ROUGHLY}(?:{_WH}|{AUXILIARY}\b)", re.I)
_COMMANDS = re.compile(rf"(?:^|[,:] |then |and )(?:{COMMAND}|compare)\b", re.I)
_LEAD_IN = re.compile(rf"[:,]\s*(?={ROUGHLY}(?:{_WH}|{AUXILIARY}\b|{COMMAND}\b))", re.I)
_STATEMENT = (
    r"cash ?flow statements?|statements? of (?:cash ?flows?|income|operations|earnings|financial position)"
    r"|balance sheets?|income statements?|P&L(?: statement)?"
)
_ABOUT_ANSWERING = words(
    r"answers?|respon[ds]e?|question|information|judgments?|assum(?:e|ing)|perspective|line items|details"
    r"|financial metric|rely|relying|referenc\w+|analyst|explain why",
    _STATEMENT,
)
_DEFINITION = re.compile(
    r"(?:(?:please )?(?:define|calculate|compute|treat) (?P<name>.+?) (?:here )?as(?! an? (?:%|percent))"
    r"|(?:where |here,? )?(?P<subject>[^=:]+?),? (?:here )?"
    r"(?:(?:is|are) (?:here )?(?:defined|calculated|computed|measured) (?:here )?as|=)):?\s*(?P<body>.+?)\.?",
    re.I,
)
_DEFINED_INLINE = re.compile(
    r"(?:, |(?P<bracket> \())(?:(?:defined|calculated|computed|measured) (?:here )?as:?"
    r"|where (?P<name>[^=,]+?) (?:=|is(?: defined as)?))\s(?P<body>(?:[^(),?]|\([^()]*\))+)[),]?",
    re.I,
)
_ROUNDING = re.compile(
    r"(?:,? (?:and )?)?(?:round(?:ed|ing)?\b[\w ]{0,20}? )?\b(?:to|with) "
    r"(?:(?P<places>\w+) (?:decimal(?: place| point)?s?|dp)|the nearest (?:whole )?(?P<nearest>\w+))",
    re.I,
)
_UNIT = (
    rf"{CURRENCY_PATTERN}\s?(?:{SCALE_PATTERN}|[mM]\b)?"
    rf"|(?:{SCALE_PATTERN}|percents)(?: of {CURRENCY_PATTERN})?"
)
_UNIT_ASKED = re.compile(
    rf"(?:, |\b(?:answer|expressed|stated) )?\b(?:in (?:units of |terms of )?|as an? )(?P<unit>{_UNIT})"
    rf"(?: terms)?\s*(?=[),?.]|$)|\((?P<bare>{_UNIT})\)",
    re.I,
)
_SOURCE = re.compile(
    r",?\s*\b(?:according to|as (?:reported|shown|stated|given|listed) (?:in|by|on)|(?P<basis>based on)"
    r"|(?:as )?per (?:the|its))\b[^,?]*"
    r"|,?\s*[(\[](?:using|from|as shown|see|i\.e\.|e\.g\.)[^()\[\]]*[)\]]"
    rf"|\s*\([^()]*\b(?:from|in|on) (?:the )?(?:{_STATEMENT})\)"
    r"|,?\s*\b(?:(?:as )?(?:shown|listed|given|presented) )?(?:in|on|from|using) (?:the |its |this )?"
    rf"(?:{_STATEMENT}|table|chart)(?=\s*(?:[,?.]|$|in\b|for\b|between\b))"
    r"|,?\s*\bin (?:the|its) [^,?]{0,40}\b"
    r"(?:review|report|filing|Article IV|deck|presentation|release|10-[KQ])\s*(?=[,?]|$)"
    r"|\s*\b(?:shown )?in (?:the|its) (?:\S+ ){0,4}(?:review|Article IV|deck|presentation|10-[KQ])\b"
    r"|\s*\((?-i:[A-Z][A-Z&]{1,6}s?)\)|\s*\(or [^()]*\)",
    re.I,
)


@dataclass
class Request:
    """A user's message, taken apart."""

    parts: list[str] = field(default_factory=list)
    """The questions in it."""
    command: str = ""
    """What it says to calculate, beside its questions."""
    definitions: dict[str, str] = field(default_factory=dict)
    """Formulas that it gives, by name. The empty name stands for what is asked."""
    scale: str | None = None
    currency: str = ""
    decimals: int | None = None

    def note_rounding(self, match: re.Match[str]) -> str:
        if nearest := match["nearest"]:
            unit = find_unit(nearest)
            self.scale, self.decimals = unit.scale if unit and unit.scale else self.scale, 0
        else:
            places = match["places"].lower()
            self.decimals = (
                min(int(places), MOST_DECIMALS) if places.isdecimal() else SMALL_NUMBERS.get(places)
            )
        return ""

    def note_unit(self, match: re.Match[str]) -> str:
        said = match["unit"] or match["bare"]
        unit = find_unit(said) or find_unit(said.removesuffix("s"))
        # "Assets in Euro" are a row of a table, where "assets in euros" are a unit.
        if unit is None or said in ("Euro", "Sterling"):
            return match[0]
        self.scale, self.currency = unit.scale or self.scale, unit.currency or self.currency
        return " "

    def note_definition(self, match: re.Match[str]) -> str:
        self.definitions[match["name"] or ""] = match["body"]
        return " "


def read_request(message: str) -> Request:
    request, sentences = Request(), []
    for sentence in _SENTENCE_END.split(" ".join(message.replace("’", "'").split())):
        sentence = _UNIT_ASKED.sub(request.note_unit, _ROUNDING.sub(request.note_rounding, sentence))
        sentence = re.sub(r"\(\s*\)", " ", sentence).strip()
        defined = None if "?" in sentence or _OPENS.match(sentence) else _DEFINITION.fullmatch(sentence)
        if defined:
            request.definitions[defined["name"] or defined["subject"]] = defined["body"]
        else:
            sentences.append(_DEFINED_INLINE.sub(request.note_definition, sentence))
    asked = [each for each in sentences if each.endswith("?") or _OPENS.match(each)]
    orders = [_question_first(each) for each in sentences if each not in asked and _COMMANDS.search(each)]
    orders = [order for order in orders if not _ABOUT_ANSWERING.search(without_sources(order)[0])]
    named = [f"What is {name}?" for name in request.definitions if name]
    for sentence in asked or orders[:1] or named[:1] or sentences[:1]:
        request.parts += _NEXT_PART.split(_question_first(sentence))
    request.parts = [part for part in request.parts if part.strip("?. ")] or [message]
    request.command = orders[0] if asked and orders else ""
    return request


def _question_first(sentence: str) -> str:
    """Puts "In 2019, what was X?" as "what was X, in 2019", and drops a lead-in that only instructs."""
    lead = None if _OPENS.match(sentence) else _LEAD_IN.search(sentence)
    if lead is None:
        return sentence
    opening, question = sentence[: lead.start()], _question_first(sentence[lead.end() :])
    if _ABOUT_ANSWERING.search(opening) and not find_periods(opening):
        return question
    return f"{question.rstrip('?. ')}, {opening[:1].lower()}{opening[1:]}?"


def without_sources(question: str) -> tuple[str, str]:
    """A question without the phrases that say where to look, and those phrases."""
    sources = list(_SOURCE.finditer(question))
    rest = _SOURCE.sub(" ", question)
    if not find_periods(rest):
        # "Based on FY22 data" dates the figure, where "according to the 2024 review" dates the document.
        bases = " ".join(source[0] for source in sources if source["basis"])
        rest = " ".join([rest.rstrip("?. "), *(bases[m.start : m.end] for m in find_periods(bases))])
    return " ".join(rest.split()), " ".join(source[0] for source in sources)

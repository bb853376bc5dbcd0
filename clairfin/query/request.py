"""Separates what a user asks from what they say around it: a preamble, definitions, units and rounding."""

import re
from dataclasses import dataclass, field

from clairfin.finance.number_words import SMALL_NUMBERS
from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import CURRENCY_PATTERN, SCALE_PATTERN, find_unit
from clairfin.patterns import lazy
from clairfin.query.cues import AUXILIARY, COMMAND, WH

MOST_DECIMALS = 8
_FRACTIONS = {"tenth": 1, "hundredth": 2, "cent": 2, "thousandth": 3}
_ASKING = rf"(?:(?:by|in|for|at|on|from|to|of) )?(?:roughly |about )?{WH}\b"
_SENTENCE_END = lazy(
    r"(?<=[?;])\s+|(?<=[a-z0-9)\]%][.!])(?<!\bvs\.)(?<!\bInc\.)(?<!\b[Nn]o\.)(?<!\bCo\.)\s+(?=[A-Z])"
    r"|(?<=[A-Z&]{3}\.)\s+(?=[A-Z])"
)
_NEXT_PART = lazy(rf",? and (?={_ASKING})(?!which (?:is|are|was|were)\b)|, and (?=did\b)", re.I)
_OPENS = lazy(rf"(?:roughly |about |so |and )?(?:{_ASKING}|{AUXILIARY}\b)", re.I)
_ORDERS = lazy(rf"(?:^|[,:] )(?:please |just |now )?{COMMAND}\b|\b(?:I|we)(?:'d)? (?:need|want|like)\b", re.I)
_COURTESY = lazy(
    r"\b(?:(?:can|could|would|will) you (?:please |just )?(?:(?:tell|give|show|get|find|remind|send) "
    r"(?:me|us)"
    r"|confirm|check|let me know)?|do you (?:know|have)|(?:tell|give|show|get|remind|send) (?:me|us)"
    r"|please|pls|thanks)"
    r"\b|, (?:would|will|could|can) you(?=\W*$)",
    re.I,
)
_DEFINING = r"(?:defined|calculated|computed|measured|taken|meaning)"
_DEFINITION = lazy(
    r"(?:(?:I |we )?(?:define|measure|(?P<order>calculate|compute|work out)|treat|take|use) "
    r"(?P<name>.+?) (?:here )?as(?! an? (?:%|percent))"
    rf"|(?:where |here,? )?(?P<subject>[^=:]+?),? (?:here )?(?:(?:is|are) (?:here )?{_DEFINING} "
    r"(?:here )?as|=|means))"
    r":?\s*(?P<body>.+?)\.?",
    re.I,
)
_DEFINED_INLINE = lazy(
    rf"(?:,? | \()(?:{_DEFINING} (?:here )?as:?|(?:taking|defining) (?:it|this) as|i\.e\.,?"
    r"|(?:where|with|taking|defining) (?P<name>[^=,]+?) (?:=|is(?: defined as)?|defined as|as(?! an? )))"
    r"\s(?P<body>(?:[^(),?]|\([^()]*\))+)[),]?",
    re.I,
)
_IN_BRACKETS = lazy(
    r"(?P<name>) \((?=[^()]*[a-zA-Z]{2}.* (?:[-/+÷]|less|minus|plus|over|divided by) )(?P<body>(?:[^()]"
    r"|\([^()]*\))+)\)"
)
_OPERATES = lazy(
    r"[/*+÷×]|\s(?:[-−–x]|less|minus|plus|over|divided by|times|multiplied by)\s|\bas an? (?:%|percent"
    r"|share)",
    re.I,
)
_ROUNDING = lazy(
    r"(?:,? (?:and )?)?(?:round(?:ed|ing)?\b[\w ]{0,20}? )?\b(?:to|with) "
    r"(?:(?P<places>\w+) (?:decimal(?: place| point)?s?|dp)|the nearest (?:whole )?(?P<nearest>\w+)"
    r"(?: of an? \w+)?)",
    re.I,
)
_UNIT = (
    rf"{CURRENCY_PATTERN}\s?(?:{SCALE_PATTERN}|[mM]\b)?"
    rf"|(?:{SCALE_PATTERN}|percents)(?: of {CURRENCY_PATTERN})?"
)
_UNIT_ASKED = lazy(
    rf"(?:, |\b(?:answer|expressed|stated) )?\b(?:in (?:units of |terms of )?|as an? )(?P<unit>{_UNIT})"
    rf"(?: terms)?\s*(?=[),?.]|$)|\((?P<bare>{_UNIT})\)",
    re.I,
)
_SCALE_COUNTED = lazy(rf"\bhow many (?P<unit>{SCALE_PATTERN})", re.I)


@dataclass
class Request:
    """A user's message, taken apart."""

    parts: list[str] = field(default_factory=list)
    """The questions in it."""
    context: list[str] = field(default_factory=list)
    """Its other sentences."""
    definitions: dict[str, str] = field(default_factory=dict)
    """Formulas that it gives, by name. The empty name stands for what is asked."""
    scale: str | None = None
    currency: str = ""
    decimals: int | None = None
    is_several: bool = False

    def note_rounding(self, match: re.Match[str]) -> str:
        if nearest := match["nearest"]:
            unit = None if nearest.lower() in _FRACTIONS else find_unit(nearest)
            self.scale = unit.scale if unit and unit.scale else self.scale
            self.decimals = _FRACTIONS.get(nearest.lower(), 0)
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
        if not _OPERATES.search(match["body"]):
            return match[0]
        # One with no name defines what its own question asks, and no other question of the message.
        asked = _NEXT_PART.split(match.string[: match.start()])[-1] if self.is_several else ""
        self.definitions[match["name"] or asked] = match["body"]
        return " "


def read_request(message: str) -> Request:
    request, sentences = Request(is_several=message.count("?") > 1 or bool(_NEXT_PART.search(message))), []
    for sentence in _SENTENCE_END.split(" ".join(message.replace("’", "'").split())):
        sentence = _UNIT_ASKED.sub(request.note_unit, _ROUNDING.sub(request.note_rounding, sentence))
        if counted := _SCALE_COUNTED.search(sentence):
            request.note_unit(counted)
        sentence = re.sub(r"\(\s*\)", " ", sentence).strip()
        defined = None if "?" in sentence or _OPENS.match(sentence) else _DEFINITION.fullmatch(sentence)
        if defined and _OPERATES.search(defined["body"]):
            request.definitions[defined["name"] or defined["subject"]] = defined["body"]
            sentences += [f"{defined['order']} {defined['name']}"] * bool(defined["order"])
        elif any(map(str.isalnum, sentence)):
            sentence = _DEFINED_INLINE.sub(request.note_definition, sentence)
            sentences.append(_IN_BRACKETS.sub(request.note_definition, sentence))
    asked = _asking(sentences) or [name for name in request.definitions if name][:1] or [message]
    request.context = [sentence for sentence in sentences if sentence not in asked]
    parts = (" ".join(_COURTESY.sub(" ", part).split()) for each in asked for part in _NEXT_PART.split(each))
    request.parts = [part for part in parts if part.strip("?., ")] or [message]
    return request


def _asking(sentences: list[str]) -> list[str]:
    """The questions, or else the one sentence most like a request: an order, with a date, coming late."""
    if questions := [each for each in sentences if each.endswith("?") or _OPENS.match(each)]:
        return questions
    likeliest = sorted(sentences, key=lambda each: (bool(find_periods(each)), bool(_ORDERS.search(each))))
    return likeliest[-1:]

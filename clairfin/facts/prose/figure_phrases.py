"""Cuts a sentence into one phrase for each figure, and finds the figure's role and the words that name it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from clairfin.facts.prose.grammar import (
    COMPARISON,
    CONTRAST,
    FALL,
    FIGURE,
    MOVEMENT,
    PERIOD,
    RISE,
    ROUGHLY,
    Span,
    clause_spans,
    direction_of,
    pattern,
)
from clairfin.finance.figures import Figure

Role = Literal["level", "change", "base", "bound"]
"""A base is the earlier level that another is compared with. A bound is one end of a range."""

OWN_NAME_WORDS = 3
_LIST_GAP = pattern(rf"\s*(?:,|,? ?(?:and|&))\s*{ROUGHLY}")
# Where one figure's words end and the next one's begin, surest first.
_CUTS = [
    pattern(source)
    for source in (
        rf"\b(?:as )?(?:{COMPARISON})(?![^{PERIOD}]*{PERIOD}+\s*,)(?=.{{0,45}}$)",
        r"(?<=^\))[,;](?=[^()]*\($)",
        rf", and\b|\((?=[^)]*$)(?!\W*$)|\((?={PERIOD}+, $)",
        r",? \b(?:after|before|following)\b(?= (?:having|an?|\w+ing)\b)",
        rf", or {ROUGHLY}$",
        rf",(?=[^,]*$)(?!\s*{ROUGHLY}$)",
        r"\band\b(?!.*\band\b)",
        rf"\b(?:from|to|by|or)\s+{ROUGHLY}$",
        r"\bto an? (?:[\w-]+ ){1,3}$",
        r",(?=[^,]*$)",
        r"\((?=[^)]*$)",
        rf"(?<={PERIOD})(?!{PERIOD})",
    )
]
_FILLER = pattern(
    rf"\b(?:{RISE}|{FALL}|{COMPARISON}|an?|the|and|or|to|from|by|of|in|at|on|for|as|was|were|is|are|be|been"
    r"|ha[sd]|have|it|they|this|that|these|which|than|about|approximately|around|roughly|nearly|almost|over"
    r"|stood|reach(?:ed|ing)?|total(?:l?ed|l?ing)?|representing|equivalent|respectively|during|same|period"
    r"|years?|ended|end|further|still|then|before|per ?cent|recorded|y-o-y|yoy|but|while|when|fiscal"
    r"|currently|now)\b"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_COMPARED = pattern(
    rf"\b(?:{COMPARISON})\s(?![^,]*\b(?:was|were|by|rose|fell|grew|(?:in|de)creased)\b)(?:[^,]{{0,50}})$"
    rf"|\b(?:{COMPARISON}) [^,]*,? when [^,]*$"
    rf"|\b(?:er|higher|lower|faster|slower|below|above) than (?:the|that of)\b[^,]{{0,30}}$"
    rf"|\b(?:higher|lower) than {ROUGHLY}$"
)
_BASIS = r"(?:(?:revised|restated|provisional|budgeted|projected|record) )?"
_FROM = pattern(rf"\bfrom\s+(?:[^,{FIGURE}]{{0,30}}(?:\bof|['’]s)\s+)?{ROUGHLY}{_BASIS}$")
_BRACKETED_PERIOD = pattern(rf"[(;,]\s*{PERIOD}+\s*[:–-]\s*[\w ]{{0,20}}$|\({PERIOD}+, $")
_DATED_IN_BRACKETS = pattern(rf"[\w ]{{0,20}} (?:in|at|for|as (?:at|of)) (?:the )?{PERIOD}+\)")
_RANGE_START = pattern(rf"\b(?:between|rang(?:e[ds]?|ing) (?:from|of))\s+{ROUGHLY}$")
_RANGE_GAP = pattern(r"\s*(?:to|[-–])\s*")
_TO = pattern(rf"\b(?:to|at|reach(?:ed|ing)?)\s+{ROUGHLY}$")
_BY = pattern(rf"\bby\s+{ROUGHLY}\(?$|\bat an? (?:[\w-]+ ){{0,3}}(?:rate|pace) of {ROUGHLY}$")
_RIGHT_AFTER_MOVEMENT = pattern(rf"\s*(?:\w+ly\s+)?(?:of\s+)?{ROUGHLY}\(?")
# In "slowed to a moderate 1.5 percent", nothing moderates by 1.5.
_AS_AN_ADJECTIVE = pattern(rf"\ban? (?:{RISE}|{FALL}|moderate) $")
_CHANGE_AS_SUBJECT = pattern(rf"\s+(?:in|of)\b[^,]*\b(?:of|was|were|is)\s+{ROUGHLY}")
_CHANGE_AFTER = pattern(
    r"\s*(?:\([^)]*\)\s*|,? or §+,? |year[- ]o\w+[- ]year |net )?(?:(?P<rise>increase|rise|growth|higher|more"
    r"|improvement|appreciation|jump|above(?= its| their))"
    r"|(?P<fall>decrease|decline|fall|drop|reduction|lower|less|contraction"
    r"|below(?= its| their)|depreciation(?= against| of the| vis)))\b"
)
_CHANGE_BEFORE = pattern(rf"\b(?:(?P<rise>{RISE})|(?P<fall>{FALL})) (?:of|by) {ROUGHLY}$")
_UP_FROM = pattern(rf"\b(?:up|down|slowing|easing|accelerating) from {ROUGHLY}$")
_RESTATED = pattern(rf"\s*[,(]?\s*(?:or|(?:is )?equivalent to)\s+(?:by )?{ROUGHLY}|\s*\(\s*")
_OR = pattern(rf", or {ROUGHLY}")
_MEMBER_EDGE = pattern(
    rf"[,;:(){FIGURE}{PERIOD}]|\b(?:of|in|on|for|to|from|at|by|with|the|its|our|was|were|is|are|ha[sd]|have"
    rf"|and|{RISE}|{FALL})\b"
)
_AND = pattern(r",? and (?:the |its |our )?")
_NEW_SUBJECT = pattern(rf"(?:{CONTRAST})\s*{ROUGHLY}")
_RESPECTIVELY = pattern(r"\brespectively\b")
_TOKEN = re.compile(r"\S+")


@dataclass
class Phrase:
    """A figure with the words before and after it. Figures in a list share theirs."""

    figure: Figure
    clause: Span
    lead: Span
    tail: Span
    place: int = 0
    listed: int = 1
    """Its place in its list, and that list's length."""
    role: Role = "level"
    direction: int = 0
    head: "Phrase | None" = None
    """The earlier phrase whose metric it shares, as the Y of "rose to X from Y" does."""
    name: list[Span] = field(default_factory=list)
    foreign: list[Span] = field(default_factory=list)
    """Words inside its name that belong to another figure of its list."""
    restates: bool = False
    """Whether it gives the figure before it in other terms, as the Y of "X, or Y" does."""
    earlier_change: bool = False
    """Whether it is a base that is itself a change, as the Y of "grew by X, against Y a year ago" is."""

    @property
    def root(self) -> "Phrase":
        return self.head.root if self.head else self


def is_share(figure: Figure) -> bool:
    return figure.unit.scale in ("percent", "percentage point", "basis point")


def phrases_of(masked: str, figures: list[Figure]) -> list[Phrase]:
    """`masked` is one sentence, and the figures' offsets are within it."""
    phrases: list[Phrase] = []
    for clause in clause_spans(masked):
        lists = _lists(masked, [figure for figure in figures if clause.holds(figure.start)])
        start = clause.start
        for members, following in zip(lists, [*lists[1:], None], strict=False):
            end = _cut(masked, members[-1].end, following[0].start) if following else clause.end
            lead, tail = Span(start, members[0].start), Span(members[-1].end, end)
            made = [Phrase(f, clause, lead, tail, place, len(members)) for place, f in enumerate(members)]
            for phrase in made:
                _find_role(masked, phrase, phrases)
                _find_name(masked, phrase, phrases)
                _find_earlier_change(masked, phrase)
            phrases += made
            start = end
    return phrases


def _lists(masked: str, figures: list[Figure]) -> list[list[Figure]]:
    lists: list[list[Figure]] = []
    for figure in figures:
        last = lists[-1][-1] if lists else None
        if (
            last
            and is_share(last) == is_share(figure)
            and _LIST_GAP.fullmatch(masked, last.end, figure.start)
        ):
            lists[-1].append(figure)
        else:
            lists.append([figure])
    return lists


def _cut(masked: str, start: int, end: int) -> int:
    gap = masked[start:end]
    found = next(filter(None, (cut.search(gap) for cut in _CUTS)), None)
    return start + found.start() if found else start


def _has_name(words: str) -> bool:
    return bool(_WORD.search(_FILLER.sub("", words)))


def _names_its_own(lead: str) -> bool:
    """As in "compared with a book value before write-downs of X", which is no earlier level."""
    compared = _COMPARED.search(lead)
    words = _WORD.findall(_FILLER.sub("", compared[0])) if compared else []
    return len(words) >= OWN_NAME_WORDS and PERIOD not in lead and " when " not in lead


def _is_last_years(masked: str, previous: Phrase, phrase: Phrase) -> bool:
    """As the bracketed figure is in "49% (53%) of sales", having the same unit."""
    bracketed = masked[previous.figure.end : phrase.figure.start].strip() == "("
    return (
        bracketed and masked.startswith(")", phrase.figure.end) and previous.figure.unit == phrase.figure.unit
    )


def _is_dated_aside(masked: str, previous: Phrase, phrase: Phrase) -> bool:
    """As the bracketed figure is in "$8 million ($7 million in 2023)"."""
    gap = masked[previous.figure.end : phrase.figure.start]
    alike = is_share(previous.figure) == is_share(phrase.figure)
    return (
        alike
        and gap.count("(") > gap.count(")")
        and bool(_DATED_IN_BRACKETS.match(masked, phrase.figure.end))
    )


def _find_role(masked: str, phrase: Phrase, earlier: list[Phrase]) -> None:
    lead, after = phrase.lead.of(masked), masked[phrase.tail.start :]
    previous = earlier[-1] if earlier else None
    adjective = _AS_AN_ADJECTIVE.search(masked, phrase.clause.start, phrase.lead.end)
    movements = list(
        MOVEMENT.finditer(masked, phrase.clause.start, adjective.start() if adjective else phrase.lead.end)
    )
    movement = movements[-1] if movements else None
    phrase.direction = direction_of(movement) if movement else 0
    opens_range = (gap := _RANGE_GAP.match(after)) and after[gap.end() :].startswith(FIGURE)
    if previous and (_is_last_years(masked, previous, phrase) or _is_dated_aside(masked, previous, phrase)):
        phrase.role = "base"
    elif previous and (
        _RESTATED.fullmatch(masked, previous.figure.end, phrase.figure.start) or _OR.fullmatch(lead)
    ):
        phrase.role, phrase.restates = previous.role, True
    elif _RANGE_START.search(lead) or (previous and previous.role == "bound" and _RANGE_GAP.fullmatch(lead)):
        phrase.role = "bound"
    elif (
        (_FROM.search(lead) and (movement or opens_range))
        or (_COMPARED.search(lead) and not _names_its_own(lead))
        or (previous and _BRACKETED_PERIOD.search(lead))
    ):
        phrase.role = "base"
    elif opens_range and not movement:
        phrase.role = "bound"
    elif following := _CHANGE_AFTER.match(after):
        phrase.role, phrase.direction = "change", direction_of(following)
    elif movement and not _TO.search(_AS_AN_ADJECTIVE.sub("", lead)):
        between = masked[movement.end() : phrase.lead.end]
        if (
            _BY.search(lead)
            or _RIGHT_AFTER_MOVEMENT.fullmatch(between)
            or (FIGURE not in between and _CHANGE_AS_SUBJECT.fullmatch(between))
        ):
            phrase.role = "change"


def _find_name(masked: str, phrase: Phrase, earlier: list[Phrase]) -> None:
    if earlier and _is_last_years(masked, earlier[-1], phrase):
        # The words after the brackets go on about the figure before them.
        earlier[-1].name.append(phrase.tail)
        earlier[-1].tail, phrase.tail = phrase.tail, Span(phrase.figure.end, phrase.figure.end)
    phrase.name = [phrase.lead, phrase.tail]
    if earlier and phrase.lead.start == earlier[-1].figure.end and _has_name(phrase.lead.of(masked)):
        # Nothing marks where the words between two figures divide, so both have them.
        earlier[-1].name.append(phrase.lead)
    if earlier and (subject := _before_aside(masked, earlier[-1], phrase)):
        phrase.name.append(subject)
    elif earlier and (phrase.role == "base" or _continues(masked, phrase)):
        previous = _antecedent(phrase, earlier)
        phrase.head = previous
        phrase.foreign = list(previous.foreign)
        own_tail = phrase.role != "base" and _has_name(phrase.tail.of(masked))
        phrase.name += [span for span in previous.name if not (own_tail and span == previous.tail)]
    if phrase.listed > 1 and not phrase.foreign and not _lists_periods(masked, phrase.listed):
        members = _members(masked, phrase.lead, phrase.listed) or _members(masked, phrase.tail, phrase.listed)
        if not members and _RESPECTIVELY.search(masked, phrase.figure.end):
            subject = Span(0, earlier[0].lead.end if earlier else phrase.lead.end)
            members = _members(masked, subject, phrase.listed)
            phrase.name += [subject] if members else []
        phrase.foreign = [member for place, member in enumerate(members) if place != phrase.place]


def _continues(masked: str, phrase: Phrase) -> bool:
    """Whether nothing before a figure names it, and it is not the subject of a clause of its own."""
    lead = phrase.lead.of(masked)
    return not _has_name(lead) and not (_NEW_SUBJECT.fullmatch(lead) and _has_name(phrase.tail.of(masked)))


def _before_aside(masked: str, last: Phrase, phrase: Phrase) -> Span | None:
    """The subject of "Sales (at shops open 14 months) rose X", which a figure in brackets cut off."""
    opens = masked.rfind("(", *last.lead)
    closes = masked.find(")", last.figure.end, phrase.figure.start)
    if opens < 0 or closes < 0 or ")" in masked[opens : last.figure.start] or last.head:
        return None
    return None if _has_name(masked[closes : phrase.figure.start]) else Span(last.lead.start, opens)


def _find_earlier_change(masked: str, phrase: Phrase) -> None:
    head, lead = phrase.head, phrase.lead.of(masked)
    if phrase.role != "base" or head is None or not (head.role == "change" or head.earlier_change):
        return
    rates = head.figure.unit.scale == phrase.figure.unit.scale == "percent"
    own = _CHANGE_AFTER.match(masked, phrase.tail.start) or _CHANGE_BEFORE.search(lead)
    if own or (rates and _COMPARED.search(lead)) or (rates and _UP_FROM.search(masked, 0, phrase.lead.end)):
        phrase.earlier_change = True
        phrase.direction = direction_of(own) if own else head.direction


def _antecedent(phrase: Phrase, earlier: list[Phrase]) -> Phrase:
    """The phrase that a bare figure continues: in the same place of its list, and of its kind if a base."""
    last = earlier[-1]
    if last.listed == phrase.listed:
        last = earlier[phrase.place - phrase.listed]
    if phrase.role == "base" and is_share(last.figure) != is_share(phrase.figure):
        alike = [each for each in earlier if is_share(each.figure) == is_share(phrase.figure)]
        return alike[-1] if alike else last
    return last


def _lists_periods(masked: str, length: int) -> bool:
    joint = rf"(?:,|,? and)\s[^{FIGURE}{PERIOD}]{{0,25}}"
    return re.search(rf"{PERIOD}(?:{joint}{PERIOD}+){{{length - 1}}}", masked) is not None


def _members(masked: str, within: Span, count: int) -> list[Span]:
    """The words that tell the members of "A, B and C" apart, without those that they share."""
    for joint in reversed(list(_AND.finditer(masked, *within))):
        edge = _MEMBER_EDGE.search(masked, joint.end(), within.end)
        members = [Span(joint.end(), edge.start() if edge else within.end)]
        end = joint.start()
        while len(members) < count and end > within.start:
            edges = list(_MEMBER_EDGE.finditer(masked, within.start, end))
            members.insert(0, Span(edges[-1].end() if edges else within.start, end))
            end = edges[-1].start() if edges and edges[-1][0] == "," else within.start
        tokens = [list(_TOKEN.finditer(masked, *member)) for member in members]
        if len(members) == count and all(tokens):
            width = min(map(len, tokens))
            members[0] = Span(tokens[0][-width].start(), members[0].end)
            members[-1] = Span(members[-1].start, tokens[-1][width - 1].end())
            return members
    return []

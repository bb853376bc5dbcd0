"""Reads a follow-up as a fragment: what it says, and so what it leaves to the question before it."""

import re
from dataclasses import dataclass, replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.relative import Present
from clairfin.finance.units import RATE_SCALES
from clairfin.patterns import lazy
from clairfin.query import cues
from clairfin.query.chatter import Said, said_in
from clairfin.query.counting import BOTH, RELATIVE, counted_from, in_year_of
from clairfin.query.leftovers import ANNUALISED, DEGREE, LEVEL, MULTIPLIES, PRONOUN, WHY, item_in, trimmed
from clairfin.query.marks import MOST_PERIODS_LISTED, TIME, Marks, without_runs, words_of
from clairfin.query.model import Kind, When
from clairfin.query.request import Request, read_request
from clairfin.query.topics import Move

LONGEST_BARE_ITEM, LONGEST_REQUESTED_ITEM, LONGEST_FOLLOW_UP = 4, 2, 300
_TELLS = cues.cue(
    r"(?:management|the (?:company|report|filing)|they) (?:say|said|give|gave|cite|offer"
    r"|mention)s?(?: about)?",
    r"management|the (?:company|report|filing)|say|given|idea|know|behind|main(?:ly)?|key|biggest|due|gap",
)
_ADVERB = lazy(r"(?i)\w+(?:ive|al|ate|ent)ly")
_TAKEN = lazy(r"(?i)(?:that |it )?(?:less(?! than)|minus|subtract|take off|(?P<adds>plus|add(?: in)?)) ")
_SAME_PART = lazy(rf"(?i)\b(?:same|that|corresponding) (?:quarter|month|period|date)(?=(?: of| in)? {TIME})")
_A_WHOLE_YEAR = cues.cue(cues.WHOLE_YEAR.pattern, "all of|as a whole|year|end")
_OWN_TIME = lazy(r"(?i)last|next|coming|ago|months|full|whole|date|ytd|half|end|start|beginning|the quarter$")
_ON_THE_YEAR = cues.cue(r"(?:on|over|during) the year(?! before| earlier| end)|year[ -]to[ -]year")
_ON_THAT = lazy(
    r"(?i) (?:(?:on|for|from|of|in|within) (?:(?:that|this|the same) (?:segment|region|business|division"
    r"|unit|market"
    rf"|country|one)|that|(?-i:it)|them)|(?<!\bis )(?<!\bare )there)(?=(?: in| for)? {TIME}|(?: now)?\W*$)"
)
ONE = lazy(r"(?i)(?<=\w) ones?$")
_FROM = (
    r"(?i)\b(?:from|than|since|with|vs\.?|v|versus|against|over|(?:compared?|relative) to"
    r"|(?:up|down|growth|change|\w+crease|rise|fall|drop) on)"
)
_BASE = lazy(rf"{_FROM} (?:(?:it|they) (?:was|were) )?(?:in |at )?(?:the )?(?:end of )?{TIME}")
_THAN = cues.cue(r"higher|lower|better|worse|bigger|larger|smaller|more|less|different|similar|the same")
BESIDE = lazy(r"(?i)\b(?:than|vs\.?|versus|against|compared? (?:to|with)) ")
POSSESSIVE = cues.cue("its|their")
_OPENING = (
    rf"(?:(?:by |in )?{cues.WH}(?: \w+){{0,3}}? )?"
    rf"(?:{cues.AUXILIARY}|{cues.COMMAND}(?: me)?|what's|how's|drove|caused)"
)
_LEANS = lazy(
    rf"(?i)^(?:{_OPENING} (?:{PRONOUN.pattern}|{POSSESSIVE.pattern})|(?:what|how m\w+) (?:\w+ )?of "
    rf"(?:{PRONOUN.pattern}|[\w ]+ {cues.AUXILIARY} {PRONOUN.pattern})|(?:break|split) {PRONOUN.pattern})"
)
_ASKS = lazy(rf"(?i)^(?:(?:by|in|for|at) )?(?:{cues.WH}|{cues.AUXILIARY}|{cues.COMMAND}|break)\b")
_ASKS_NO_FIGURE = lazy(r"(?i)^(?:who|whom|when|where(?! (?:was|were|is|did|does) ))\b")
_PREPOSITION = lazy(r"(?i)^(?:in|for|at|from|to|on|as|of|excluding|including|without|just|only|per)\b")
_FILE = lazy(r"(?i)(?:\b(?:in|from|according to) )?\S+\.(?:pdf|html?|docx|pptx|xlsx|csv|md|txt)\b")
_SHARE = lazy(
    rf"(?i)(?:(?:\b(?:as an?|in|what|the) )?(?<!\w)(?:{cues.SHARES}|a ratio) (?:of|to)"
    rf"|\bout of(?= (?:the )?total)|(?:^|(?<=that )|(?<=it ))(?:relative to|divided by)"
    rf"|\bhow much of(?=.* {cues.AUXILIARY} (?:that|it|this)\b)|\bmargin on) "
    rf"(?:the )?(?!change|growth|that|it\b|those|this|them)(?P<whole>[a-z][\w &-]*?)"
    rf"(?= (?:{cues.AUXILIARY}|c[ao]mes?|went)\b|(?: (?:in|for|at))? {TIME}|,|\W*$)"
    r"|\b(?:relative )?to (?P<gdp>GDP)"
    r"|\b(?:as an?|its|their|the|what) (?:share|proportion)(?=(?: (?:is|was) (?:that|it))?\W*$)"
    r"|'s share(?: of (?:that|it))?(?=\W*$)"
)
_UNNAMED = lazy(
    r"(?i)(?:first|second|third|other|former|latter)(?: ones?| segment| division)?|.*\b(?:not|\w+n't|if)\b.*"
)
_A_PART = cues.cue(r"the (?:part|portion|piece|bit)(?! of)")
_AFRESH = lazy(rf"(?i)\b(?:{cues.AUXILIARY}|be)$")
_WHAT_IT_WAS = lazy(
    r"(?i)(?:what|where|how much) (?:was|were|is|are|did) (?:it|they)\b|.*\b(?:figure|number"
    r"|\w*\d's)(?: was)?$"
)
_HOW_MUCH = lazy(r"(?i)\bby (?:how (?:much|many)|what)\b|^how much\W*$")
_OF_RESULTS = {
    "ratio": cues.cue("ratio|divided?(?: one)?(?: by)?|how many times(?: (?:bigger|larger|higher))?"),
    "extreme": lazy(rf"(?i)\b(?:which|who)\b(?=.*?{cues.EXTREMES.pattern})"),
    "rest": cues.cue(r"the rest|(?:the )?remainder|everything else|(?:is|was|what's) left(?: over)?"),
    "difference": cues.cue(
        r"differ(?:ence)?|gap|spread|subtract|deduct|minus|apart|separates?|net (?:them|those|the two"
        r"|of each other)",
        r"take(?= .*\b(?:off|away|from|out)\b)|(?:\w+ )?between (?:the two|them|those)",
        r"how (?:much|far) (?:apart|higher|lower|bigger|larger|smaller|more|less)",
    ),
    "average": cues.cue(r"average[ds]?|avg|the mean"),
    "sum": cues.cue(
        r"sum|combined?|(?:al)?together|add(?:ed|s)?|in total|total(?= (?:of|for|across|them|those))",
        r"(?:(?<=s the )|(?<=their ))total(?=\W*$)",
    ),
}
_WHICH_OF_THEM = lazy(
    r"(?i)(?:which|who)(?: one| of (?:the two|the three|them|those|these)(?: \w+)?)? ha[sd] (?!.* or )"
)
WHOLE = cues.cue(
    r"(?:(?:grand|total|overall|consolidated|group|company|business|whole|entire|firm|wide|as a"
    r"|for the)[ -]?)+"
)
"""The last item, without its segment."""
_THE_RESULTS = cues.cue(
    r"two|three|four|both|all|up|total|between|across|other|first|second|years?|quarters?|periods?|months?"
    r"|compan(?:y|ies)|segments|regions|off|away|out|former|latter|last|previous|earlier|dates"
    r"|cost(?= more| less| the)",
    cues.EXTREMES.pattern,
)
_SETS = (
    r"(?:segment|region|geograph|countr|categor|product|type|division|sector|business|component|market)\w*"
)
_SPREAD = lazy(
    rf"(?i)\b(?:by|per|across|for each) (?P<by>{_SETS}(?: line)?|quarter|month|year)\b"
    rf"|\b(?:which|what) (?P<which>{_SETS}|quarter|month|year)\b(?=.*{cues.EXTREMES.pattern})"
    rf"|{cues.SUPERLATIVES.pattern} (?P<top>{_SETS}|quarter|month|year)\b"
)
_SPREADS = cues.cue(r"split|br(?:eak|oken)(?: ?down| out)?|out|contribut\w+", cues.EXTREMES.pattern)


@dataclass(frozen=True)
class Fragment:
    text: str
    """As typed, without its lead-in or a period that is counted from the last one."""
    leans: bool = False
    """Whether it needs the question before it."""
    linked: bool = False
    """Whether it opens as "and" or "what about" do."""
    is_sentence: bool = False
    """Whether it has a verb and an item of its own, so that the parser can read it."""
    words: str = ""
    literal: str = ""
    """Its item, if no word of it says what to do."""
    preposition: str = ""
    whens: tuple[When, ...] = ()
    is_base: bool = False
    """Whether its period is one to compare with."""
    beside: bool = False
    """Whether its item or issuer is one to compare with."""
    both: bool = False
    """Whether it is asked of each of the last two periods, as in "at those two dates"."""
    level: bool = False
    """Whether it asks for the figure itself, after its change or share."""
    afresh: bool = False
    """Whether its item comes with a verb or a period of its own, and not as the next in a row."""
    recalls: bool = False
    """Whether it opens as "what was it" does."""
    rejected: str = ""
    """The words of the last item that it corrects."""
    spread: str = ""
    """What it divides the last item by, such as "segment" or "quarter"."""
    extreme: str = ""
    """Which member of that spread it wants: "highest", "lowest", or else all."""
    points_back: bool = False
    """Whether its item belongs to the last one's part or segment, as in "its assets" or "profit on that"."""
    lost: bool = False
    """Whether a part of it could not be read, so that any answer would be to another question."""
    issuer: str = ""
    basis: str = ""
    move: Move = ""
    way: str = ""
    whole: str = ""
    kind: Kind = ""
    unit: str = ""
    scale: str | None = None
    decimals: int | None = None
    joins: str = ""
    """What it does with earlier results: one of _OF_RESULTS."""

    @property
    def is_idle(self) -> bool:
        """Whether it would only have the last answer repeated."""
        measure = self.move or self.whole or self.kind or self.scale or self.basis or self.level
        subject = self.words or self.whens or self.both or self.issuer or self.joins or self.spread
        return not (measure or subject or self.is_sentence) and self.decimals is None


def outline(typed: str) -> Fragment:
    """What can be told of a question before its documents are known."""
    if len(typed) > LONGEST_FOLLOW_UP or not any(map(str.isalnum, typed)):
        return Fragment(typed)
    return read_fragment(typed, Marks(lambda _: (), Present()), When())


def read_fragment(typed: str, marks: Marks, anchor: When) -> Fragment:
    talk = said_in(_FILE.sub(" ", typed))
    whole = ", ".join(talk.clauses)
    dated = find_periods(whole)
    has_year = any(each.period.year for each in dated)
    said, both = BOTH.subn(" ", _ON_THE_YEAR.sub("yoy", whole)) if not has_year else (whole, 0)
    relative = None if has_year else RELATIVE.search(said)
    before = said[: relative.start()] if relative else ""
    if relative:
        said = re.sub(r"(?i)\b(?:in|for|at|during|of) $", "", before) + said[relative.end() :]
    request = read_request(f"{said}?")
    text = marks.mark(" ".join(request.parts))
    text, whole_year = _SAME_PART.sub(" ", text), bool(_A_WHOLE_YEAR.search(said))
    whens = [in_year_of(each, anchor.period, whole_year) for each in marks.whens(text)]
    if run := marks.run(text)[:MOST_PERIODS_LISTED]:
        whens = run if whens else [anchor.earlier(each.back) for each in run]
        text = without_runs(text)
    if relative:
        whens = counted_from(relative, whens[0] if whens else anchor, marks.present)
    compares = bool(_THAN.search(text)) and whens != [anchor] and bool(_LEANS.match(said))
    is_base = len(whens) == 1 and bool(
        compares or _BASE.search(text) or re.search(rf"{_FROM} (?:in )?$", before)
    )
    share = _SHARE.search(text)
    rest = text.replace(share[0], " ") if share else text
    fragment = Fragment(
        text=said.strip(" ,"),
        linked=talk.linked,
        preposition=found[0].lower() if (found := _PREPOSITION.match(said)) else "",
        whens=tuple(whens),
        is_base=is_base,
        both=bool(both),
        level=bool(LEVEL.search(rest) or cues.CHANGES.search(talk.rejected)),
        recalls=bool(_WHAT_IT_WAS.match(said)),
        rejected=words_of(marks.mark(talk.rejected)),
        issuer=marks.issuers(text),
        move=_move(rest, talk.clauses, is_base),
        whole=(words_of(share["whole"] or share["gdp"] or "") or "total") if share else "",
    )
    fragment = _with_item(_with_measure(fragment, rest, request), rest, talk)
    dates_it = (relative and (relative["then"] or relative["closing"])) or (has_year and not talk.linked)
    afresh = bool(dates_it or fragment.points_back or _AFRESH.search(fragment.text))
    # "Last year" in a question that could stand alone is the document's.
    counts_on = bool(relative and not is_base and not _OWN_TIME.search(relative[0]))
    pointed = any(map(_LEANS.match, talk.clauses)) and not (fragment.issuer and dated)
    unnamed = _ADVERB.fullmatch(fragment.words) or _UNNAMED.fullmatch(fragment.words)
    lost = unnamed or (relative and not whens) or (fragment.is_idle and not _FILE.search(typed))
    leans = counts_on or pointed or _is_incomplete(fragment, talk, has_year)
    return replace(fragment, leans=leans, afresh=afresh, lost=bool(lost))


def _is_incomplete(fragment: Fragment, talk: Said, has_year: bool) -> bool:
    words = fragment.words
    if talk.linked or talk.rejected or fragment.joins or fragment.points_back or fragment.both:
        return True
    if not words or WHOLE.fullmatch(words) or _A_PART.search(fragment.text):
        return True
    if has_year and (fragment.is_sentence or (talk.requests and not talk.continues)):
        return False
    longest = LONGEST_REQUESTED_ITEM if talk.requests else LONGEST_BARE_ITEM
    is_short = not has_year and all(len(each.split()) <= longest for each in words.split(" and "))
    is_bare = not _ASKS.match(fragment.text) and bool(fragment.preposition or is_short)
    return talk.continues or is_bare or (fragment.whole == "total" and not has_year)


def _with_measure(fragment: Fragment, rest: str, request: Request) -> Fragment:
    said = fragment.text
    money = request.currency or request.scale not in (None, *RATE_SCALES) or cues.MONEY.search(rest)
    percent = request.scale == "percent" or cues.PERCENT.search(rest)
    unit = re.search(r"(?i)\bin (?!.*\bin )[^,]*$", said)
    has_unit = (money or percent or cues.POINTS.search(said)) and not fragment.whole
    return replace(
        fragment,
        basis=next((name for name, cue in cues.BASES.items() if cue.search(rest)), ""),
        kind="percent" if percent else "money" if money else "",
        unit=unit[0] if unit and has_unit and not find_periods(unit[0]) else "",
        scale=request.scale,
        decimals=request.decimals,
    )


def _with_item(fragment: Fragment, rest: str, talk: Said) -> Fragment:
    """With its own item, or else with what it does to the last one or to earlier results."""
    said, own = fragment.text, _ON_THAT.sub(" ", rest)
    if fragment.move == "cause":
        own = _TELLS.sub(" ", WHY.sub(" ", own))
        fragment = replace(fragment, way=way_in(DEGREE.sub(" ", rest)) or way_in(talk.remark))
    elif (spread := _SPREAD.search(own)) and not item_in(_SPREADS.sub(" ", own.replace(spread[0], " "))):
        extreme = "" if spread["by"] else "lowest" if cues.LOWEST.search(own) else "highest"
        move = fragment.move if cues.MOVES.search(_THAN.sub(" ", own)) or cues.GROWS.search(own) else ""
        return replace(fragment, spread=spread[spread.lastgroup or 0].lower(), extreme=extreme, move=move)
    elif joining := _joining(fragment, own):
        return joining
    if taken := _TAKEN.match(own):
        fragment, own = replace(fragment, move="", level=True), own[taken.end() :]
    words = item_in(own).removesuffix("'s")
    words = f"{'plus' if taken['adds'] else 'minus'} {words}" if taken and words else words
    link = BESIDE.search(rest)
    beside = bool(link and not item_in(rest[: link.start()]) and (words or fragment.issuer))
    # After a clause of its own, "on it" points at that clause.
    on_that = _ON_THAT.search(rest) and not re.search(r",| and ", said)
    owned = re.match(rf"(?i)(?:{_OPENING} )?{POSSESSIVE.pattern}", said)
    asks = any(_ASKS.match(each) and not PRONOUN.search(each) for each in talk.clauses)
    asks = asks or (bool(_ASKS.match(said)) and not talk.clauses[1:])
    asks = asks or bool(cues.EXTREMES.search(words) or _SPREAD.search(words))
    is_edit = beside or talk.rejected or WHOLE.fullmatch(words) or fragment.whole == "total"
    is_sentence = words and asks and not (is_edit or (words == "margin" and _LEANS.match(said)))
    return replace(
        fragment,
        words=words,
        literal=words if taken or talk.clauses[1:] or PRONOUN.search(own) else trimmed(own),
        beside=beside,
        is_sentence=bool(is_sentence or _ASKS_NO_FIGURE.match(said)),
        points_back=bool(words and (on_that or owned) and not fragment.issuer),
    )


def _joining(fragment: Fragment, own: str) -> Fragment | None:
    joins = next((name for name, cue in _OF_RESULTS.items() if cue.search(own)), "")
    if not joins or (WHOLE.fullmatch(words_of(own)) and words_of(own) != "total"):
        return None
    words = item_in(_THE_RESULTS.sub(" ", _OF_RESULTS[joins].sub(" ", own)))
    if words and not (joins == "extreme" and _WHICH_OF_THEM.match(own)):
        return None
    if fragment.whens[1:] or fragment.is_base:  # It names the periods itself, so it needs no earlier result.
        if joins in ("average", "sum"):
            return replace(fragment, move="sum" if joins == "sum" else "average")
        if joins != "extreme":
            return replace(fragment, move=fragment.move or "change")
    if joins == "extreme":
        moved = cues.CHANGES.search(_THAN.sub(" ", own))
        move: Move = "growth" if cues.GROWS.search(own) else "change" if moved else ""
        return replace(
            fragment, joins=joins, words=words, literal=words, move=move, way=way_in(_THAN.sub("", own))
        )
    return replace(
        fragment, joins=joins, move="", kind="percent" if fragment.move == "growth" else fragment.kind
    )


def way_in(text: str) -> str:
    """ "rise" or "fall", if the text says just one of them."""
    text = re.sub(r"(?i)\bgrowth rate\b|\bdown to\b|\bthan (?:I )?expected", " ", text)
    rises = cues.RISES.search(text) or re.search(r"(?i)\b(?:high|strong)\w* (?:than|next to|compared)", text)
    falls = cues.FALLS.search(text) or re.search(
        r"(?i)\b(?:low|weak|small)\w* (?:than|next to|compared)", text
    )
    return "" if bool(rises) == bool(falls) else "rise" if rises else "fall"


def _move(text: str, clauses: tuple[str, ...], is_base: bool) -> Move:
    if WHY.search(text) or any(map(WHY.match, clauses)):
        return "cause"
    if MULTIPLIES.search(text):
        return "growth"
    moved = cues.CHANGES.search(text) or is_base or (_THAN.search(text) and not item_in(text))
    asks_if = any(re.match(rf"(?i){cues.AUXILIARY}\b(?! you)", each) for each in clauses)
    if cues.EITHER_WAY.search(text) or (moved and asks_if):
        return "direction"
    if cues.COMPOUNDS.search(text) or ANNUALISED.search(text):
        return "compound"
    if cues.GROWS.search(text) or cues.YEARLY.fullmatch(words_of(text)):
        return "growth"
    by = any(_HOW_MUCH.search(each) or cues.POINTS.search(each) for each in clauses)
    return "change" if moved or by or cues.STEPS.search(text) else ""

"""What a fragment makes of the last Query. Where it could mean several things, each is a reading."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import shift
from clairfin.finance.terms import terms
from clairfin.query import cues
from clairfin.query.counting import year_of
from clairfin.query.fragments import ONE, POSSESSIVE, Fragment, way_in
from clairfin.query.leftovers import PRONOUN
from clairfin.query.marks import Marks, in_time_order, words_of
from clairfin.query.model import Operand, Query, When, calculation, with_operands
from clairfin.query.parser import Parsed
from clairfin.query.topics import Topic, during, label_of, scope_of, written

MOST_WORDS_CUT, MOST_YEARS_BACK = 8, 10
_AFTER_ITEM = cues.cue("excluding|including|without|per|minus|plus|ex|excl")
_ACTS = cues.cue(
    rf"(?:did|does|do|has|have|will) (?:it|they)(?! {cues.CHANGES.pattern}| represent| make up| be\b)"
)
_AGAINST = re.compile(r"(?i)\b(?:against|vs\.?|versus) (?:the )?([a-z]\w+(?: (?-i:dollar))?)")
_BEFORE_ITEM = re.compile(r"(?:[A-Z][\w'-]* (?:& )?)+(?=[a-z])|.+ (?=(?:revenues?|sales|exports|imports)$)")
OF_THE_WHOLE = cues.cue(
    "basic|diluted|total|net|gross|adjusted|operating|consolidated|group|reported|annual|real"
)
_NO_HEAD = re.compile(r"(?i)^(?:total|gross|net|operating)$| (?:and|&)$")
_PROFIT = cues.cue("profits?|income|earnings|loss|EBITD?A?|cash flow")
_PART = re.compile(r"(?i)(.+?) (?:of|from|for|in|at) (.+)")


def edited(last: Topic, fragment: Fragment, marks: Marks) -> Topic | None:
    """With every change that the fragment asks for, but that of the item. None if one cannot be made."""
    topic: Topic | None = replace(last, previous=None)
    if topic and fragment.issuer:
        topic = _of_issuer(topic, fragment.issuer, marks)
    if fragment.basis == "actual" and not last.basis:  # There is nothing to set it against.
        fragment = replace(fragment, basis="")
    if topic and _asks_level(last, fragment):
        whole = "" if fragment.level else last.whole
        whens = _pair(last) if fragment.both else last.whens[-1:]
        topic = topic.rebuilt(move="", whole=whole, kind="", unit="", scale=None, whens=whens)
    elif topic and fragment.both:
        topic = topic.rebuilt(whens=_pair(last))
    if topic and (fragment.move or fragment.whole or fragment.kind or fragment.basis):
        topic = _measured(topic, fragment, last.previous)
    if topic and fragment.whens:
        topic = replace(topic, way=fragment.way)
        whens = (*fragment.whens, last.anchor) if fragment.is_base else fragment.whens
        if fragment.is_base and fragment.whens[0] == last.anchor:  # "2021?", and then "up from 2021?"
            whens = _pair(last)
        topic = _at(topic, whens)
        if topic and not (fragment.words or fragment.issuer or topic.move or topic.whens[1:]):
            topic = replace(topic, previous=last.anchor)
    if topic and cues.STEPS.search(fragment.text):
        now = topic.anchor
        before = When(shift(now.period, steps=-1)) if now.period else replace(now, step=True)
        topic = topic.rebuilt(whens=(before, now))
    if topic and fragment.decimals is not None:
        topic = replace(topic, decimals=fragment.decimals)
    return topic


def _asks_level(last: Topic, fragment: Fragment) -> bool:
    """After a change, "what was it in 2021?" is the figure. After a rate of growth, it is that rate."""
    recalled = fragment.recalls and last.move in ("change", "direction", "cause") and not fragment.kind
    return not fragment.move and last.move != "other" and (fragment.level or fragment.both or recalled)


def _pair(last: Topic) -> tuple[When, ...]:
    """The two periods that were last spoken of."""
    if last.whens[1:]:
        return last.whens
    return tuple(in_time_order([last.previous or last.anchor.earlier(), last.anchor]))


def _each_operand(query: Query, change: Callable[[Operand], Operand]) -> Query:
    return replace(query, results=tuple(with_operands(each, change) for each in query.results))


def _of_issuer(topic: Topic, issuer: str, marks: Marks) -> Topic | None:
    new = replace(topic, issuer=issuer, found=None)
    if topic.query is None or len({each.documents for each in topic.query.operands()}) > 1:
        return new.rebuilt(move="" if topic.move == "other" else topic.move)
    documents = scope_of(new, marks).documents

    def moved(operand: Operand) -> Operand:
        hints = operand.hints.replace(topic.issuer, "")
        return replace(operand, documents=documents, hints=f"{issuer} {hints}".strip())

    if topic.issuer and topic.issuer in topic.wording:
        wording = topic.wording.replace(topic.issuer, issuer)
    elif topic.move == "other":
        wording = f"{topic.wording.rstrip('?. ')}, for {issuer}?"
    else:
        return new.rebuilt()
    return replace(new, query=_each_operand(topic.query, moved), wording=wording)


def _measured(topic: Topic, fragment: Fragment, previous: When | None) -> Topic | None:
    """With another operation, measure, unit or basis."""
    if topic.move == "other" and not fragment.words:
        if fragment.scale and fragment.kind == "money" and not (fragment.move or fragment.basis):
            wording = f"{topic.wording.rstrip('?')}, {fragment.unit}?"
            return replace(topic, scale=fragment.scale, wording=wording)
        if fragment.whole and not fragment.move and topic.parts:
            return _as_share(topic, fragment.whole)
        if topic.query is None or len({each.words for each in topic.query.operands()}) > 1:
            return None
        if topic.query.operands()[0].spread == "members" or not (fragment.move or fragment.whole):
            return None
    move = fragment.move or ("" if fragment.whole or topic.move in ("other", "cause") else topic.move)
    if fragment.basis and not fragment.move and move in ("direction", "change"):
        move = ""
    if fragment.kind and move in ("change", "growth", "direction"):
        move = "growth" if fragment.kind == "percent" else "change"
    whens = topic.whens[-1:] if topic.move and not move else topic.whens
    # After one figure in two periods, "what was the change?" is from one to the other.
    own = fragment.words or fragment.whens or (fragment.linked and move == "growth")
    if previous and fragment.move and not own:
        whens = (previous, topic.last)
    if move == "cause" and whens and set(whens) == {(later := in_time_order(whens)[-1]), later.earlier()}:
        whens = (later,)
    is_level = fragment.kind == "money" or (bool(fragment.move) and bool(fragment.words))
    same_unit = not (fragment.move or fragment.whole or fragment.kind)
    return topic.rebuilt(
        move=move,
        whens=whens,
        way=fragment.way or _way_given(topic),
        whole=fragment.whole or ("" if is_level else topic.whole),
        basis=fragment.basis or topic.basis,
        **{name: getattr(topic if same_unit else fragment, name) for name in ("kind", "unit", "scale")},
    )


def _as_share(topic: Topic, whole: str) -> Topic | None:
    """A sum or a difference of earlier results, over a whole."""
    query = topic.query
    if query is None or query.form != "figure" or topic.whens[1:] or query.measure != "printed":
        return None
    below = replace(query.operands()[-1], words=whole, hints=topic.words if whole == "total" else "")
    share = Query(
        (calculation("percent({0} / {1})", query.results[0], below),), measure="added", name="the share"
    )
    wording = f"{topic.wording.rstrip('?')}, as a share of {whole}?"
    return replace(topic, query=share, wording=wording, parts=(), kind="percent")


def _way_given(topic: Topic) -> str:
    """ "By how much did it fall?" says that it fell, where "Did it fall?" does not."""
    given = topic.move in ("change", "growth") and re.search(r"(?i)\bdid\b", topic.wording)
    return way_in(topic.wording.replace(topic.words, "")) if given else ""


def _at(topic: Topic, whens: tuple[When, ...]) -> Topic | None:
    old = in_time_order(topic.whens or [When()])
    if topic.move in ("average", "sum", "compound") and not whens[1:]:
        return topic.rebuilt(whens=whens, move="")
    if topic.move and len(whens) == 1 and old[1:] and old[0] == old[-1].earlier():
        whens = (whens[0].earlier(), whens[0])
    new = replace(topic, whens=whens, found=None)
    pairs = dict(zip(old, in_time_order(whens), strict=True)) if len(old) == len(whens) else {}
    wording = _relabelled(topic.wording, pairs) if topic.wording and topic.move != "cause" else ""
    if topic.query and wording:
        moved = {each: _moved(each.when, pairs) for each in topic.query.operands()}
        if all(moved.values()):
            query = _each_operand(topic.query, lambda each: replace(each, when=moved[each] or each.when))
            parts = (replace(each, whens=tuple(pairs[w] for w in each.whens)) for each in topic.parts)
            return replace(new, query=query, wording=wording, parts=tuple(parts))
    return None if topic.move == "other" else new.rebuilt()


def _moved(when: When, pairs: dict[When, When]) -> When | None:
    """An operand keeps its distance from the period that was asked for."""
    plain = replace(when, step=False, months=None, since=None)
    for years in range(MOST_YEARS_BACK):
        for old, new in pairs.items():
            if replace(old, months=None).earlier(years) == plain:
                since = when.since and pairs.get(When(when.since), When(when.since)).period
                return replace(new.earlier(years), step=when.step, months=when.months, since=since)
    return None


def _relabelled(wording: str, pairs: dict[When, When]) -> str:
    """Empty if its periods are not just those."""
    mentions = find_periods(wording)
    if not mentions and list(pairs) == [When()]:
        return f"{wording.rstrip('?. ')}{during(tuple(pairs.values()))}?"
    if not pairs or {When(each.period) for each in mentions} != set(pairs):
        return ""
    for each in reversed(mentions):
        label = label_of(pairs[When(each.period)])
        label = f"end of {label}" if each.period.label.startswith("end ") and label.isdecimal() else label
        before = wording[: each.start]
        before = before if label.startswith(("end", "year")) else before.removesuffix("the ")
        wording = before + label + wording[each.end :]
    return wording


def items(old: str, fragment: Fragment, is_item: Callable[[str], bool]) -> Iterator[tuple[str, int]]:
    """The fragment's item with a part of the last one, and how many words that keeps.

    An item, such as "imports", takes the place of an item. Any other word narrows one.
    """
    new, words = fragment.words, old.split()
    link = fragment.preposition if fragment.preposition in ("in", "from", "to", "on") else ""
    for cut in range(min(len(words), MOST_WORDS_CUT) + 1):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        kept, opens = len(words_of(head).split()), words_of(head) != head
        if _NO_HEAD.search(head) or set(terms(head)) & set(terms(new)):
            kept = 0
        if is_item(new):
            # "Crude oil exports" gives "crude oil imports", and "interest on home debt" keeps its interest.
            qualifies = is_item(tail) and not is_item(head)
            if kept and (qualifies or (opens and terms(tail)[-1:] == terms(new)[-1:])):
                yield f"{head} {new}", kept
        elif kept and (opens or (not tail and link)):
            yield " ".join(f"{head} {link * (not opens)} {new}".split()), kept
        follows = (
            tail and words_of(tail) == tail and terms(tail)[:1] != ["total"] and not head.endswith(" per")
        )
        follows = follows and not set(terms(tail)) & set(terms(new))
        if follows and not (is_item(new) or link):
            yield f"{new} {tail}", len(tail.split())
        # In "cash from operating activities", "investing" takes the place of one word.
        if kept and words[cut + 1 :] and " " not in new and words_of(words[cut]) and not is_item(words[cut]):
            yield " ".join([head, new, *words[cut + 1 :]]), len(words) - 1


def appended(old: str, new: str) -> str:
    """With "per share", "excluding fuel" or "minus capex" after it, in place of any such ending."""
    link = _AFTER_ITEM.match(new)
    return f"{old.partition(f' {link[0]} ')[0]} {new}" if link else ""


def of_item(topic: Topic, words: str) -> Topic:
    """An operation that only its Query describes is kept if it was on one item."""
    query, old = topic.query, topic.words
    if topic.move != "other":
        return topic.rebuilt(words=words, way="")
    names_a_member = query and query.operands()[0].spread == "members" and old in words
    if (
        query
        and not names_a_member
        and old in topic.wording
        and {each.words for each in query.operands()} == {old}
    ):
        query = _each_operand(query, lambda each: replace(each, words=words))
        return replace(topic, words=words, query=query, wording=topic.wording.replace(old, words))
    return topic.rebuilt(words=words, move="")


def part_in(last: Topic, is_item: Callable[[str], bool]) -> str:
    """The segment, place or named thing whose figure the last item was."""
    if found := _PART.fullmatch(last.words):
        item, part = found.groups()  # Neither "cost of sales" nor "number of stores" has one.
        if not is_item(part) and (is_item(item) or not part.islower()) and part != "operations":
            return part
    named = _BEFORE_ITEM.match(" ".join(OF_THE_WHOLE.sub(" ", last.words).split()))
    return named[0].strip().removesuffix("'s") if named and not is_item(named[0]) else ""


def margin_of(item: str, part: str) -> str:
    """What "margin?" means after an item. After one that is no profit, it is the operating margin."""
    own = without_part(item, part)
    if "margin" not in own:
        is_own = _PROFIT.search(own) and not re.search(r"(?i)\boperati", own)
        own = f"{own if is_own else 'operating'} margin"
    return f"{part} {own}".strip()


def corrected(item: str, wrong: str, new: str) -> str:
    """After "operating income", "net income, not operating" says "income" once."""
    before, after = re.split(re.escape(wrong), item, maxsplit=1, flags=re.IGNORECASE)
    before, after = (" ".join(w for w in each.split() if w not in new.split()) for each in (before, after))
    return f"{before} {new} {after}".strip()


def without_part(words: str, part: str) -> str:
    return (
        words_of(re.sub(rf"(?: (?:of|from|for|in|at))?(?: the)? ?{re.escape(part)}(?:'s)?", "", words))
        if part
        else words
    )


def spread_out(last: Topic, fragment: Fragment, item: str) -> str:
    """The question that "by segment?" or "which quarter was best?" asks of the last item."""
    when, name = (fragment.whens or [last.anchor])[-1], replace(last, words=item).owned
    if fragment.spread in ("quarter", "month") and when.period:
        when = When(year_of(when.period))
    dated = during((when,)) if when.period and fragment.spread != "year" else ""
    if not fragment.extreme:
        words = f"{item}{' growth' * bool(fragment.move)}"
        asked = written(last.rebuilt(words=words, move="", whens=(), unit=""))
        return f"{asked.removesuffix('?')} by {fragment.spread}{dated}?"
    measure = "growth in " if fragment.move else ""
    return f"Which {fragment.spread} had the {fragment.extreme} {measure}{name}{dated}?"


def with_counterpart(wording: str, fragment: Fragment) -> str:
    """The last question with the one word that "vs the euro?" or "a low-income one?" replaces, if any."""
    if fragment.whens or fragment.issuer:
        return ""
    old, new = _AGAINST.search(wording), _AGAINST.fullmatch(fragment.text)
    if old and new:
        return wording[: old.start(1)] + new[1] + wording[old.end(1) :]
    word = ONE.sub("", fragment.words)
    alike = re.search(rf"\w+-{re.escape(word.rpartition('-')[2])}\b", wording) if "-" in word else None
    return wording.replace(alike[0], word) if alike and " " not in word else ""


def completed(
    last: Topic, fragment: Fragment, part: str, parse: Callable[[str], list[Parsed]]
) -> list[Parsed]:
    """A sentence of its own, whose pronoun is the last item and whose period, if it has none, is the last."""
    if last.move == "other" and last.parts and PRONOUN.search(fragment.text):
        return []  # No words name a result that was joined from others.
    owner = f"{last.issuer}'s" if last.issuer else "the"
    text = re.sub(r"(?i)\b(?:from|than|with|vs\.?|versus|over|compared (?:to|with))\s*$", "", fragment.text)
    # In "how many people did it employ?", the pronoun is the issuer, or the part of it that was asked about.
    acts = _ACTS.search(text)
    meant = (part * acts[0].endswith("it") or last.issuer or "they") if acts else last.owned
    meant = part if part and fragment.points_back else meant
    text = POSSESSIVE.sub(lambda _: owner, PRONOUN.sub(lambda _: meant, text, 1), 1).strip()
    if fragment.points_back and part not in text:
        text = re.sub(r"(?i) (?:there|(?:on|for|from|of|in) (?:that|this|the same) \w+)(?: now)?$", "", text)
        text = f"{text} of {part}"
    if last.issuer and not fragment.issuer and last.issuer not in text:
        text = f"{text} for {last.issuer}"
    when = fragment.whens[-1] if fragment.whens and not fragment.is_base else last.last
    over_time = re.search(r"(?i)\bwhen\b|\b(?:which|what) (?:year|quarter|month)", text)
    undated = not (find_periods(text) and all(each.period.year for each in find_periods(text)))
    if not (undated and when.period) or over_time:
        return parse(f"{text[0].upper()}{text[1:]}?")
    for mention in reversed(find_periods(text)):
        text = re.sub(r"(?i) (?:in|for|at) $", " ", text[: mention.start]) + text[mention.end :]

    def dated(operand: Operand) -> Operand:
        own = operand.when
        return replace(operand, when=replace(when.earlier(own.back), step=own.step, months=own.months))

    return [
        replace(
            each,
            text=f"{each.text.rstrip('? ')}{during((when,))}?",
            queries=tuple(_each_operand(query, dated) for query in each.queries),
        )
        for each in parse(f"{text[0].upper()}{text[1:]}?")
    ]

"""What differs between two paired sentences, beyond dates and figures that rolled forward."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from clairfin.facts.ids import figure_id
from clairfin.facts.model import Fact
from clairfin.facts.prose.passage_figures import prose_figures
from clairfin.finance.figures import find_figures
from clairfin.finance.period_parser import find_periods
from clairfin.finance.quantities import Quantity
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.revisions.alignment import Text
from clairfin.revisions.differences import comparable, same_size
from clairfin.revisions.edition import Edition, When
from clairfin.revisions.findings import Edit
from clairfin.revisions.stretches import MASK, Stretch, Token

TURNING_WEIGHT, FIGURE_WEIGHT = 60, 20
"""In words: what a changed "not" or "may" counts for, and a changed amount or date."""
_TURNING = frozenset(
    {"not", "no", "never", "cannot", "unable", "unlikely", "ineffective", "doubt", "weakness"}
)
_DIRECTION = re.compile(r"(?:an?)?(?:(?:in|de)creas(?:e[sd]?|ing)|higher|lower)")
_JOINING = frozenset({MASK, "and", "the", "of", "in", "for", "at", "as", "during", "on", "year", "years"})
_SCALES = frozenset({"thousands", "millions", "billions", "lakhs", "crores"})
_REFERENCE = re.compile(
    r"(?i)\b(?:notes?|pages?|items?|tables?|charts?|figures?|graphs?|box|exhibits?|sections?|paragraphs?)\W*$"
)
_MARK = re.compile(r"\(\d\d?\)|\d\d?\)")
REPORTING = re.compile(
    r"(?i)\b(?:was|were|had|rose|fell|grew|(?:in|de)crease[sd]?|totall?ed|recorded|recogni[sz]ed|amounted"
    r"|declined|compared|(?:last|prior|previous|this|current) (?:fiscal )?(?:year|quarter|month|period))\b"
)
_DECIDING = re.compile(r"(?i)\b(?:decide[sd]|voted|resolved)\b")


@dataclass(frozen=True)
class Rewording:
    edits: list[Edit]
    weight: float
    """In words."""


@dataclass(frozen=True)
class Comparer:
    old: Edition
    new: Edition
    old_text: Text
    new_text: Text
    versions: bool
    """Whether they are two versions of one report, between which nothing rolls forward."""

    def rewording(self, old: Stretch, new: Stretch) -> Rewording:
        rolled = not self.versions and _rolls_forward(old, new)
        same_words = old.key == new.key or (self.new_text.prints(old.key) and self.old_text.prints(new.key))
        lost, gained = self.new_text.lacks(old.words), self.old_text.lacks(new.words)
        edits, weight, figures = [], 0, 0
        matcher = SequenceMatcher(None, old.words, new.words, autojunk=False)
        for operation, start, end, first, last in matcher.get_opcodes():
            before, after = old.tokens[start:end], new.tokens[first:last]
            if operation == "equal":
                for pair in zip(before, after, strict=True):
                    if pair[0].word == MASK and self._values_differ(old, new, *pair, rolled=rolled):
                        edits.append(_edit(old, new, [pair[0]], [pair[1]], pair[1].start))
                        figures = FIGURE_WEIGHT
            elif not same_words and _says_something_else(before, after, rolled and bool(new.numbers)):
                at = after[0].start if after else new.tokens[first - 1].end if first else new.start
                edits.append(_edit(old, new, before, after, at))
                turns = _TURNING & {*old.words[start:end], *new.words[first:last]}
                weight += max(1, sum(lost[start:end]), sum(gained[first:last]))
                weight += TURNING_WEIGHT * bool(turns and len(before) + len(after) <= 4 and not rolled)
        return Rewording(edits, weight + figures)

    def _values_differ(self, old: Stretch, new: Stretch, before: Token, after: Token, rolled: bool) -> bool:
        texts = _printed(old, [before]), _printed(new, [after])
        if texts[0] == texts[1] or _is_a_reference(old, before) or _is_a_reference(new, after):
            return False
        olds, news = (
            [each for each in _quantities(text) if self.versions or _is_an_amount(each.unit)]
            for text in texts
        )
        if not rolled and olds and news and not (len(olds) == len(news) and all(map(_same, olds, news))):
            return True
        if self.versions:
            return dates_in(texts[0]) != dates_in(texts[1])
        # A date that moved further than the reports did, such as a maturity that was put off.
        years = [max((year for year, *_ in dates_in(text)), default=0) for text in texts]
        if not (all(years) and self.old.end and self.new.end) or years[0] <= self.old.end.year:
            return False
        gap = self.new.end.year - self.old.end.year
        return not min(gap, 0) <= years[1] - years[0] <= max(gap, 0) + 1

    def restated(self, old: Stretch, new: Stretch) -> Iterator[tuple[Fact, Fact]]:
        """Where the same words give another figure for the same period."""
        if old.key != new.key or old.numbers == new.numbers:
            return
        olds, news = _dated_figures(self.old, old), _dated_figures(self.new, new)
        for when, facts in news.items():
            if len(facts) == len(olds.get(when, ())) and (self.versions or not self.old.is_due(when[0])):
                for before, after in zip(olds[when], facts, strict=True):
                    # A figure that is printed nearby has moved along with its year, or is another item's.
                    moved = _prints(new.text, before) or _prints(old.passage.text, after)
                    if comparable(before.quantity, after.quantity) and not moved:
                        yield before, after


def _prints(text: str, fact: Fact) -> bool:
    return any(_same(fact.quantity, each) for each in _quantities(text))


def _quantities(text: str) -> list[Quantity]:
    return [Quantity(each.value, each.unit) for each in find_figures(text)]


def _is_an_amount(unit: Unit) -> bool:
    """Money or a rate. A bare number is a count that is taken afresh each year, or the number of an item."""
    return bool(unit.currency) or unit.scale in RATE_SCALES


def _same(old: Quantity, new: Quantity) -> bool:
    return same_size(old, new) and (old.value != new.value or old.unit.scale == new.unit.scale)


def _dated_figures(edition: Edition, stretch: Stretch) -> dict[tuple[When, bool], list[Fact]]:
    dated = defaultdict(list)
    for each in prose_figures(stretch.passage, edition.document.profile):
        fact = edition.facts.by_id.get(figure_id("", stretch.passage.id, each.figure.start))
        when = edition.when(each.period) if each.status == "actual" else None
        if fact and when and stretch.start <= each.figure.start < stretch.end and _is_an_amount(fact.unit):
            dated[when, each.role == "change"].append(fact)
    return dated


def dates_in(text: str) -> list[tuple[int, int, int, int]]:
    periods = (mention.period for mention in find_periods(text))
    return [(each.year or 0, each.quarter or 0, each.month or 0, each.day or 0) for each in periods]


def _rolls_forward(old: Stretch, new: Stretch) -> bool:
    """Whether its figures are those of each report's own period, and not terms that stand until changed."""
    if _DECIDING.search(new.text):
        return False
    if dates_in(old.text) or dates_in(new.text):
        return dates_in(old.text) != dates_in(new.text)
    return bool(REPORTING.search(new.text)) or dates_in(old.passage.text) != dates_in(new.passage.text)


def _says_something_else(before: list[Token], after: list[Token], figures_rolled: bool) -> bool:
    old, new = ([token.word for token in tokens] for tokens in (before, after))
    # A PDF's "ff" ligature may be read as one letter.
    if len({"".join(words).replace(MASK, "").replace("ff", "f") for words in (old, new)}) == 1:
        return False
    if figures_rolled and _DIRECTION.fullmatch("".join(old)) and _DIRECTION.fullmatch("".join(new)):
        return False  # It is the sign of this year's figure.
    if _SCALES.issuperset(old + new):
        return False
    return not (MASK in old + new and _JOINING.issuperset(old + new))


def _is_a_reference(stretch: Stretch, token: Token) -> bool:
    """A note's or a page's number, a footnote's mark, or the number of a paragraph."""
    text = stretch.passage.text
    printed = text[token.start : token.end]
    opens = token.start == 0 and (stretch.passage.kind != "prose" or text[token.end :].startswith((".", ")")))
    glued = printed.isdigit() and text[token.start - 1 : token.start].strip(" (-–") != ""
    return bool(opens or glued or _MARK.fullmatch(printed) or _REFERENCE.search(text[: token.start][-20:]))


def _printed(stretch: Stretch, tokens: list[Token]) -> str:
    return stretch.passage.text[tokens[0].start : tokens[-1].end] if tokens else ""


def _edit(old: Stretch, new: Stretch, before: list[Token], after: list[Token], at: int) -> Edit:
    return Edit(old=_printed(old, before), new=_printed(new, after), at=at - new.start)

"""Settles a follow-up's item by the report's labels: its words narrow the last item, or take its place."""

import re
from dataclasses import replace

from clairfin.finance.units import RATE_SCALES
from clairfin.query import cues
from clairfin.query.edits import (
    OF_THE_WHOLE,
    appended,
    corrected,
    items,
    margin_of,
    of_item,
    part_in,
    without_part,
)
from clairfin.query.figure_ways import Phrases
from clairfin.query.fragments import ONE, WHOLE, Fragment
from clairfin.query.marks import words_of
from clairfin.query.topics import Topic, scope_of
from clairfin.ranking.binding import Rankers
from clairfin.ranking.models import Rating
from clairfin.ranking.ranker import Candidate
from clairfin.ranking.stems import stems_of

_COVERS, NEARLY_AS_LIKELY, LESS_COVERED = "titled nearly covers", 0.4, 0.12
"""The last item's words are kept if the labels have them, and the figure is found about as surely."""
HALF_A_WORD = 0.5
_TWO = re.compile(r" (?:and|vs|versus) ")
_A_SEGMENT = cues.cue("business|segment|division|region")
_RATE = cues.cue("inflation|rates?|margins?|yields?|ratios?|unemployment")
_MEASURED = cues.cue(
    _RATE.pattern,
    "exports|imports|remittances|reserves|GDP|deficit|surplus|balance|debt|loans|deposits|credit|spending",
    "expenditures?|expenses?|costs?|receipts|revenues?|sales|income|profits?|loss|prices?|production|employees",
    "assets|liabilities|equity|earnings|payables|receivables|borrowings|dividends?|backlog|headcount",
)
"""What reports measure, beside the line items of the vocabulary."""

Named = tuple[str, Candidate]
"""An item's words, and the figure that they find."""


def _lacks(words: str, rating: Rating) -> float:
    """How many of the words a line's labels lack."""
    return (1 - rating[_COVERS]) * len(stems_of(words))


class Items:
    def __init__(self, phrases: Phrases, rankers: Rankers) -> None:
        self._phrases, self._rankers, self._lexicon = phrases, rankers, rankers.each[0].lexicon

    def best(self, words: str, topic: Topic) -> Candidate | None:
        operand = self._phrases.operand(words, replace(scope_of(topic, self._phrases.marks), kind=""))
        return next(iter(self._rankers.candidates(replace(operand, when=topic.last))), None)

    def sides(self, fragment: Fragment, last: Topic) -> list[Fragment]:
        """ "Coffee and gold" are two items if each has a label, and no label has both."""
        names = _TWO.split(fragment.literal)
        if len(names) != 2:
            return []
        both, *each = (self.best(words, last) for words in (fragment.literal, *names))
        whole, *labelled = (bool(one and one.rating["own covers"] == 1) for one in (both, *each))
        if whole or not all(labelled) or len({one.fact.id for one in each if one}) < len(names):
            return []
        move = fragment.move if " and " in fragment.literal else ""
        return [replace(fragment, words=name, literal=name, move=move) for name in names]

    def is_item(self, words: str) -> bool:
        return bool(_MEASURED.search(words) or self._lexicon.item_in(stems_of(words)))

    def part_in(self, topic: Topic) -> str:
        """ "Income from operations" is one item, and has none."""
        if topic.part and topic.part in topic.words:
            return topic.part
        return "" if self._is_one_item(topic.words) else part_in(topic, self.is_item)

    def _is_one_item(self, words: str) -> bool:
        item = self._lexicon.item_in(stems_of(words))
        return bool(item and len(item[1]) == len(stems_of(words)))

    def owner_in(self, last: Topic, fragment: Fragment) -> str:
        """After a thing that is no measure, "its weight" is that thing's."""
        is_a_thing = not (last.issuer or self.is_item(last.words) or self.is_item(fragment.words))
        return self.part_in(last) or (last.words if fragment.points_back and is_a_thing else "")

    def _meant(self, old: str, fragment: Fragment, topic: Topic) -> str:
        """After exports, "and coffee?" narrows them, where "and imports?" takes their place."""
        new, part, is_item = fragment.words, self.part_in(topic), self.is_item(fragment.words)
        if new.lower() in ("margin", "margins"):
            return margin_of(old, part)
        opposites = [each for _, others in self._lexicon.opposites(stems_of(new)) for each in others]
        if not is_item and (opposed := [each for each in old.split() if set(stems_of(each)) in opposites]):
            return corrected(old, opposed[0], new)  # As "diluted" does after "basic".
        # Another item is asked of the same segment, and another segment is asked for the same item.
        plain = part and (f"{new} of {part}" if is_item else old.replace(part, new))
        before, alone = self.best(old, topic), self.best(new, topic)
        if not (before and alone) or (is_item and self._is_one_item(old)):
            return new if is_item else plain or new
        kept = {
            words: count
            for words, count in items(old, fragment, self.is_item)
            if not any(each <= set(stems_of(words)) - set(stems_of(new)) for each in opposites)
        }
        if plain:
            kept.setdefault(plain, len((part if is_item else without_part(old, part)).split()))
        found = self._labelled(list(kept), plain, topic, (old, before), (new, alone))
        likeliest = max(each.probability for each in (alone.rating, *found.values()))
        covered = min(before.rating[_COVERS], alone.rating[_COVERS]) - LESS_COVERED
        if fitting := [
            words
            for words, each in found.items()
            if (each.probability >= NEARLY_AS_LIKELY * likeliest or words == plain)
            and each[_COVERS] >= covered
        ]:
            return max(fitting, key=lambda w: (round(found[w][_COVERS], 1), kept[w], found[w].probability))
        if not is_item and self._names_a_part(new, alone, part):
            return plain or max(found, key=lambda words: found[words][_COVERS], default=f"{new} {old}")
        return new

    def _labelled(self, names: list[str], plain: str, topic: Topic, *sides: Named) -> dict[str, Rating]:
        """The names that find a figure of their own, under labels with the words of both items."""
        (old, before), (new, alone) = sides
        replaces = self.is_item(new) and stems_of(new)[-1:] != stems_of(old)[-1:]
        idle = {before.fact.value, *[alone.fact.value] * replaces}
        tried = ((words, self.best(words, topic)) for words in names)
        best = {words: each for words, each in tried if each and each.fact.value not in idle}
        # "Brazil sales in Chile" finds what "sales in Brazil" does, and is no reading of its own.
        same = best[plain].fact if plain in best and not self.is_item(new) else None
        lacking = sum(_lacks(words, each.rating) for words, each in sides) + HALF_A_WORD
        return {
            words: each.rating
            for words, each in best.items()
            if words == plain or (each.fact != same and _lacks(words, each.rating) <= lacking)
        }

    def _names_a_part(self, new: str, alone: Candidate, part: str) -> bool:
        """A segment's name alone would find its revenue, whatever the last item was."""
        others = " ".join(w for w in alone.line.own.split() if not set(stems_of(w)) & set(stems_of(new)))
        in_a_label = self.is_item(others) and alone.rating["own covers"] == 1
        return bool(in_a_label or _A_SEGMENT.search(new) or (part.istitle() and new.istitle()))

    def of_item(self, topic: Topic, fragment: Fragment) -> Topic:
        # A printed "export growth" was looked up by that name, and its growth carries over to an amount.
        was_growth = not topic.move and bool(cues.GROWS.search(topic.words))
        old = words_of(cues.GROWS.sub(" ", topic.words)) if was_growth else topic.words
        was_growth, new = was_growth and not fragment.level, ONE.sub("", fragment.words)
        part, wrong = self.part_in(topic), fragment.rejected
        if wrong and wrong.lower() in old.lower():
            words = corrected(old, wrong, new)
        elif longer := appended(old, new):
            words, topic = longer, replace(topic, whole="") if new.startswith("per ") else topic
        elif WHOLE.fullmatch(new):
            words = f"total {without_part(old, part).removeprefix('total ')}"
        elif fragment.points_back and part and new != "margin":
            words = f"{new} of {part}"
        else:
            words = self._meant(old, replace(fragment, words=new), topic)
        if words == new != fragment.words:  # In "the foreign ones", the noun is the last item's.
            words = re.sub(r"(?:[\w-]+ (?<!\bof )(?<!\bin )(?<!\bfor ))?(?=\S+$)", f"{new} ", old, count=1)
        narrows = words != new and not (
            fragment.points_back or self.is_item(new) or WHOLE.fullmatch(new) or appended(old, new)
        )
        topic = replace(topic, part=new if narrows and not OF_THE_WHOLE.fullmatch(new) else part)
        if topic.counted and (self.is_item(new) or words == new):
            topic = replace(topic, counted=False)
        return self._remeasured(of_item(topic, words), old, fragment, was_growth)

    def _remeasured(self, topic: Topic, old: str, fragment: Fragment, was_growth: bool) -> Topic:
        """An amount's growth, share or unit is not asked of a rate, or of the share's own whole."""
        words, figure = topic.words, self.best(topic.words, topic)
        is_whole = stems_of(words.removeprefix("total ")) == stems_of(topic.whole.removeprefix("total "))
        if (is_whole or (_RATE.search(words) and not _RATE.search(old))) and topic.move != "other":
            move = fragment.move or ("" if topic.move == "growth" else topic.move)
            whens = topic.whens if move == topic.move else topic.whens[-1:]
            measure = {name: getattr(fragment, name) for name in ("whole", "kind", "unit", "scale")}
            return topic.rebuilt(move=move, whens=whens, **measure)
        if not was_growth or _RATE.search(words):
            return topic
        is_a_rate = figure and figure.fact.unit.scale in RATE_SCALES and not figure.rating["is a change"]
        return of_item(topic, f"{words} growth") if is_a_rate or topic.whole else topic.rebuilt(move="growth")

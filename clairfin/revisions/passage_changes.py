"""Passages that were added, removed or reworded, and figures that prose restates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from clairfin.documents.model import Passage
from clairfin.finance.figures import find_figures
from clairfin.finance.period_parser import find_periods
from clairfin.revisions.alignment import Text
from clairfin.revisions.differences import difference, restatement_size
from clairfin.revisions.edition import Edition
from clairfin.revisions.findings import Change, Detail, Kind
from clairfin.revisions.rewordings import REPORTING, Comparer
from clairfin.revisions.stretches import MASK, Stretch, letters_of
from clairfin.state.evidence import Citation

NOTABLE_WORDS = 200
FEWEST_WORDS, FEWEST_BETWEEN = 4, 8
FEWEST_NEW = 0.2
"""A sentence with a smaller share of new words was split from another, or joined to one."""
MINOR = 0.25
"""The weight of a table's words, and of an account of a past period that the newer report no longer gives."""
LARGEST_ATTACHED = 0.4
"""An exhibit is filed once, so its coming and going says little, however long it is."""
_NUMBERED = re.compile(r"(?i)(?:item|note|chapter) \d|\d+\.? ")


@dataclass(frozen=True)
class _Piece:
    stretch: Stretch
    detail: Detail
    weight: float
    beside: Stretch | None
    """Its counterpart, or the last sentence before it that has one."""


def passage_changes(comparer: Comparer) -> Iterator[Change]:
    old, new, old_text, new_text = comparer.old, comparer.new, comparer.old_text, comparer.new_text
    paragraphs = defaultdict[str, list[_Piece]](list)
    for after in new_text.stretches:
        if (before := new_text.partner.get(after)) is None or before.text == after.text:
            continue
        if restated := list(_restated(comparer, before, after)):
            yield from restated
        elif (found := comparer.rewording(before, after)).edits:
            detail = Detail(old=_cited(old, before), new=_cited(new, after), edits=found.edits)
            paragraphs[after.passage.id].append(_Piece(after, detail, found.weight, before))
    for pieces in paragraphs.values():
        first = pieces[0].detail
        yield _change("reworded", new, pieces, first.old, first.new)
    for pieces in _runs(new, new_text, old_text, added=True):
        yield _change("added", new, pieces, _cited(old, pieces[0].beside), pieces[0].detail.new)
    for pieces in _runs(old, old_text, new_text, added=False):
        yield _change("removed", old, pieces, pieces[0].detail.old, _cited(new, pieces[0].beside))


def _restated(comparer: Comparer, before: Stretch, after: Stretch) -> Iterator[Change]:
    old, new = comparer.old, comparer.new
    details, sizes = [], []
    for was, now in comparer.restated(before, after):
        gap = difference(was.quantity, now.quantity)
        details.append(Detail(old=old.cite(was.id), new=new.cite(now.id), difference=gap))
        sizes.append(restatement_size(gap, now.quantity, new))
    if details:
        piece = _Piece(after, details[0], NOTABLE_WORDS * max(sizes), before)
        yield _change("restated", new, [piece], details[0].old, details[0].new).but(details=details)


def _runs(edition: Edition, own: Text, other: Text, added: bool) -> Iterator[list[_Piece]]:
    """Paragraphs with no counterpart. They go together up to a sentence or heading that both reports have."""
    beside = next(iter(other.stretches), None)
    pieces: list[_Piece] = []
    for (_, paired), group in groupby(own.stretches, lambda each: (each.passage.id, each in own.partner)):
        sentences = list(group)
        first = sentences[0]
        long = sum(len(each.words) for each in sentences) >= FEWEST_BETWEEN
        if pieces and _ends(pieces[-1].stretch, first, paired and long, edition, other):
            yield pieces
            pieces = []
        if paired:
            beside = own.partner[sentences[-1]] if long or first.passage.kind == "heading" else beside
            continue
        weights = [_new_words(each, other) for each in sentences]
        if found := [each for each, weight in zip(sentences, weights, strict=True) if weight]:
            cited = edition.cite(found[0].id_through(found[-1]))
            minor = not added and _is_history(first.passage, edition)
            detail = Detail(new=cited) if added else Detail(old=cited)
            pieces.append(_Piece(found[0], detail, sum(weights) * (MINOR if minor else 1), beside))
    if pieces:
        yield pieces


def _ends(last: Stretch, following: Stretch, shared: bool, edition: Edition, other: Text) -> bool:
    """An exhibit is one run, whatever standard clauses it shares with another."""
    attachments = {edition.attachment(each.passage) for each in (last, following)}
    if any(attachments):
        return len(attachments) > 1
    opened = set(_headings(following.passage)) - set(_headings(last.passage))
    cells = {each.passage.kind == "cell" for each in (last, following)}
    known = any(letters_of(each) in other.headings or _NUMBERED.match(each) for each in opened)
    return shared or len(cells) > 1 or known


def _new_words(stretch: Stretch, other: Text) -> int:
    words = len(stretch.words) - stretch.words.count(MASK)
    if words < FEWEST_WORDS or other.prints(stretch.key):
        return 0
    new = sum(other.lacks(stretch.words))
    return new if new >= FEWEST_NEW * words else 0


def _is_history(passage: Passage, edition: Edition) -> bool:
    years = [each.period.year for each in find_periods(passage.text) if each.period.year]
    if not years:
        return bool(REPORTING.search(passage.text) and find_figures(passage.text))
    return bool(edition.end and max(years) <= edition.end.year)


def _headings(passage: Passage) -> tuple[str, ...]:
    return (*passage.headings, passage.text) if passage.kind == "heading" else passage.headings


def _cited(edition: Edition, stretch: Stretch | None) -> Citation | None:
    return edition.cite(stretch.id_through(stretch)) if stretch else None


def _change(
    kind: Kind, edition: Edition, pieces: list[_Piece], old: Citation | None, new: Citation | None
) -> Change:
    passage = pieces[0].stretch.passage
    weights = defaultdict[tuple[str, ...], float](float)
    for each in pieces:
        weights[_headings(each.stretch.passage)] += each.weight
    headings, attachment = max(weights, key=weights.__getitem__), edition.attachment(passage)
    size = sum(weights.values()) * (MINOR if passage.kind == "cell" else 1) / NOTABLE_WORDS
    return Change(
        kind=kind,
        section=attachment or edition.section(headings),
        title="" if attachment else "".join(headings[-1:]),
        size=LARGEST_ATTACHED * size / (1 + size) if attachment else size,
        old=old,
        new=new,
        details=[each.detail for each in pieces],
    )

"""Tells raised footnote marks from the words and figures that they touch."""

import re
from dataclasses import replace

import numpy as np

from clairfin.documents.pdf.page import Word

# In ems of the word that the mark belongs to.
MAX_MARK_SIZE = 0.88
MIN_RISE, MAX_RISE = 0.14, 0.7
MAX_GAP_AFTER_WORD, MAX_GAP_BEFORE_WORD = 0.7, 1.6
MAX_OVERLAP = 0.3
CLEAR_RISE, TOUCHING = 0.25, 0.1

_ONE_MARK = r"[(\[]?(?:\d{1,3}|[A-Za-z]{1,2}|[ivx]{3,4}|[*†‡§#®™©@^]{1,3})[)\]/.]?"
_MARK = re.compile(rf"(?=.{{1,14}}$)(?:{_ONE_MARK},?(?:(?<=[,)\]/])|$)){{1,4}}|[(),/]")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"
_TO_PLAIN = str.maketrans(_SUPERSCRIPTS, "0123456789()")
_UNDER_A_FRACTION = re.compile(r"[/⁄]\d")
_ORDINALS = ("st", "nd", "rd", "th")


def with_raised_marks(words: list[Word]) -> list[Word]:
    """Sets `raised` on each mark. A raised ordinal ending is no mark, and rejoins its number."""
    level = [word for word in words if not word.angle]
    endings = set()
    for mark, owner in _marks_and_owners(level):
        if mark.text in _ORDINALS and owner.text[-1].isdigit() and owner.left < mark.left:
            owner.text, owner.right = owner.text + mark.text, mark.right
            endings.add(mark)
        elif mark.text.isdecimal() and (rest := _rest_of_fraction(mark, level)):
            rest[0].text, rest[0].left = mark.text + "".join(word.text for word in rest), mark.left
            rest[0].right = rest[-1].right
            endings.update([mark, *rest[1:]])
        else:
            mark.raised = True
    result = []
    for word in words:
        if word.text[-1] in _SUPERSCRIPTS:
            result += _split_superscript(word)
        elif word not in endings:
            result.append(word)
    return result


def _marks_and_owners(words: list[Word]) -> list[tuple[Word, Word]]:
    """Found by position, because browsers draw a mark long after the line that it stands on."""
    if not words:
        return []
    words = sorted(words, key=lambda word: word.baseline)
    left, right, base, size = np.array([(w.left, w.right, w.baseline, w.size) for w in words]).T
    firsts = np.searchsorted(base, base + MIN_RISE * size).tolist()
    lasts = np.searchsorted(base, base + 1.1 * size).tolist()
    pairs: list[tuple[Word, Word]] = []
    for mark, first, last in zip(words, firsts, lasts, strict=True):
        if first == last or not _MARK.fullmatch(mark.text):
            continue
        em = size[first:last]
        rise = (base[first:last] - mark.baseline) / em
        after, before = (mark.left - right[first:last]) / em, (left[first:last] - mark.right) / em
        # A mark that was only raised, and not made smaller, is known by touching its word.
        lifted = (mark.size <= em) & (rise >= CLEAR_RISE) & (np.abs(after) < TOUCHING)
        fits = ((mark.size <= MAX_MARK_SIZE * em) | lifted) & (rise >= MIN_RISE) & (rise <= MAX_RISE)
        reach = MAX_GAP_AFTER_WORD + _marks_width(mark, pairs) / em
        follows = fits & (after > -MAX_OVERLAP) & (after < reach)
        leads = fits & (before > -MAX_OVERLAP) & (before < MAX_GAP_BEFORE_WORD)
        if follows.any() or leads.any():
            pairs.append((mark, words[first + int((follows if follows.any() else leads).argmax())]))
    return pairs


def _rest_of_fraction(top: Word, words: list[Word]) -> list[Word]:
    """The stroke and the lower digit that follow a raised one, as in a coupon's "3/8%"."""
    rest = [top]
    near = (
        w
        for w in words
        if 0 < w.left - top.left < 3 * top.size and 0 < w.bottom - top.bottom < top.size * 1.2
    )
    for word in sorted(near, key=lambda word: word.left):
        if word.left - rest[-1].right < MAX_OVERLAP * word.size:
            rest.append(word)
    return rest[1:] if _UNDER_A_FRACTION.match("".join(word.text for word in rest[1:])) else []


def _marks_width(mark: Word, pairs: list[tuple[Word, Word]]) -> float:
    """The room taken by the marks just before this one, as in "1, 2"."""
    if not pairs:
        return 0.0
    earlier, owner = pairs[-1]
    adjacent = abs(earlier.bottom - mark.bottom) < 1 and 0 <= mark.left - earlier.left < 3 * mark.size
    return max(earlier.right - owner.right, 0.0) if adjacent else 0.0


def _split_superscript(word: Word) -> list[Word]:
    text = word.text.rstrip(_SUPERSCRIPTS)
    mark = word.text[len(text) :].translate(_TO_PLAIN)
    if not text:
        return [replace(word, text=mark, raised=True)]
    edge = max(word.right - 0.35 * word.size * len(mark), word.left)
    return [replace(word, text=text, right=edge), replace(word, text=mark, left=edge, raised=True)]

"""Footnote marks and currency signs that are set off their line rejoin the phrase that they belong to."""

import re
from bisect import bisect_left
from statistics import median

from clairfin.documents.pdf.page import Word
from clairfin.documents.pdf.tables.cell_phrases import Phrase, phrase_of

# In ems.
MAX_MARK_GAP = 2.4
MAX_SIGN_GAP = 14.0
MAX_SIGN_DROP = 1.4

MAX_MARK_SIZE = 0.82
_SIGNS = frozenset("$€£¥₹")
_LIKE_A_DOLLAR = frozenset("3589Ss§")
_MARK = re.compile(r"\((?:\d\d?|[a-z])\)|[A-Z]\d?")


def with_strays_attached(phrases: list[Phrase], words: list[Word]) -> list[Phrase]:
    phrases = sorted(phrases, key=lambda phrase: phrase.bottom)
    bottoms = [phrase.bottom for phrase in phrases]

    def near(word: Word) -> list[Phrase]:
        reach = MAX_SIGN_DROP * word.size
        return phrases[bisect_left(bottoms, word.bottom - reach) : bisect_left(bottoms, word.bottom + reach)]

    for word in words:
        if word.raised:
            _attach_mark(word, near(word))
    sizes = [phrase.size for phrase in phrases if phrase.kind == "figure"]
    if not sizes:
        return phrases
    small = MAX_MARK_SIZE * median(sizes)
    attached = set()
    signs = [phrase.words[0] for phrase in phrases if phrase.text in _SIGNS]
    header_lines = {round(sign.bottom) for sign in signs if _heads_column(sign, near(sign))}
    for phrase in phrases:
        word = phrase.words[0]
        if (
            phrase.text in _SIGNS
            and round(word.bottom) not in header_lines
            and _attach_sign(word, near(word))
        ):
            attached.add(phrase)
        elif phrase.size < small and _MARK.fullmatch(phrase.text):
            larger = [other for other in near(word) if word.size < MAX_MARK_SIZE * other.size]
            if _attach_mark(word, larger):
                attached.add(phrase)
    return [phrase for phrase in phrases if phrase not in attached]


def _attach_mark(mark: Word, phrases: list[Phrase]) -> bool:
    """To the phrase that it follows, or else to the one that it leads."""
    level = [p for p in phrases if p.top - 0.2 * p.size < mark.bottom < p.bottom + 0.1 * p.size]
    follows = [p for p in level if p.left < mark.left < p.right + MAX_MARK_GAP * p.size]
    leads = [p for p in level if 0 <= p.left - mark.left < 1.5 * MAX_MARK_GAP * p.size]
    if follows:
        max(follows, key=lambda phrase: phrase.left).marks += (mark,)
    elif leads:
        leads[0].marks += (mark,)
    return bool(follows or leads)


def _heads_column(sign: Word, phrases: list[Phrase]) -> bool:
    """A sign over a column's figures, or under its year, is that column's unit."""
    return any(p.kind in ("figure", "year") and p.left < sign.right and sign.left < p.right for p in phrases)


def _attach_sign(sign: Word, phrases: list[Phrase]) -> bool:
    after = [
        p for p in phrases if p.kind in ("figure", "blank") and 0 < p.left - sign.left < MAX_SIGN_GAP * p.size
    ]
    figure = min(after, key=lambda p: (abs(p.bottom - sign.bottom) // (p.size / 1.5), p.left), default=None)
    if figure is None or figure.text[0] in _SIGNS or figure.text.endswith("%"):
        return False
    signed = phrase_of([sign, *figure.words])
    figure.words, figure.text, figure.left, figure.kind = signed.words, signed.text, signed.left, signed.kind
    return True


def without_misread_signs(phrases: list[Phrase]) -> list[Phrase]:
    """OCR may take a lone "$" for a digit, in a row of dollar amounts and where no other row has a figure."""
    figures = [phrase for phrase in phrases if phrase.kind == "figure" and len(phrase.text) > 1]

    def misread(phrase: Phrase) -> bool:
        beside = [other for other in figures if abs(other.middle - phrase.middle) < other.size / 2]
        in_column = any(other.start < phrase.right and phrase.left < other.right for other in figures)
        after = min(
            (other for other in beside if other.left > phrase.right), key=lambda p: p.left, default=None
        )
        return (
            not in_column
            and after is not None
            and after.text[0] != "$"
            and any(p.text[0] == "$" for p in beside)
        )

    return [phrase for phrase in phrases if phrase.text not in _LIKE_A_DOLLAR or not misread(phrase)]

"""What a title says that its table or chart is about, apart from its number, unit and breakdown."""

import re

LONGEST_SUBJECT_WORDS = 10
CONTINUED = re.compile(r"\b(?:continued|concluded|cont\W?d)\b", re.IGNORECASE)
_BREAK = re.compile(
    r"(?i:\b(?:text |annex )?(?:table|figure|fig\.?|chart|graph|exhibit)[ -]*[A-Z]{0,2}[.-]?\d[\d.]*[a-z]?\b)"
    r"|\([^()]*\)|[|:;]|\s[-–—]\s|(?:^|\s)(?:\d{1,2}|[A-H])\.\s?(?=[A-Z])|(?<=[a-z]{3})\.\s"
)
_BREAKDOWN = re.compile(
    r",? \b(?:by|across|as an? (?:share|percent\w*) of)\b.*|\bin (?:[mb]illions|thousands|per ?cent)\b.*",
    re.I,
)
_UNIT = re.compile(
    r"(?i)(?:in |as an? )?(?:%|per ?cent|basis points|index\b|indices|[mb]illions?|thousands?|trillions?"
    r"|(?:daily|weekly|monthly|quarterly|annual|ratio)$)"
)


def subjects_in(title: str) -> list[str]:
    """Its short phrases: a figure's title and its panel's, say. A sentence of introduction gives none."""
    phrases = (_BREAKDOWN.sub("", part).strip(" .,") for part in _BREAK.split(title))
    return [
        phrase
        for phrase in phrases
        if 0 < len(phrase.split()) <= LONGEST_SUBJECT_WORDS and not _UNIT.match(phrase)
    ]

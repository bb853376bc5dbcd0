"""Large words laid across the text, such as "DRAFT", belong to none of its lines."""

from statistics import median

from clairfin.documents.pdf.geometry import holds_centre
from clairfin.documents.pdf.page import Word

TIMES_THE_TEXT = 2.5


def without_watermarks(words: list[Word]) -> list[Word]:
    """Slanted ones are never read, so only level ones need finding."""
    least = TIMES_THE_TEXT * median([word.size for word in words] or [0])
    large = [word for word in words if word.size >= least and not word.angle and not word.text[0].isdigit()]
    if not large:
        return words
    small = [word for word in words if word.size < least]
    across = [word for word in large if len(word.text) > 1 and any(_lies_over(word, each) for each in small)]
    lines = {(word.bottom, word.size) for word in across}
    return [word for word in words if (word.bottom, word.size) not in lines]


def _lies_over(large: Word, small: Word) -> bool:
    """A label may be tucked under a headline, but not among its letters."""
    return (
        holds_centre(large, small) and large.top + small.size < small.bottom < large.baseline + small.size / 2
    )

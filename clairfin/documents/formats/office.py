"""What Word, PowerPoint and Excel files have in common."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from clairfin.errors import DocumentError

# What zipfile, the XML parsers and the three libraries raise for a part that is missing or garbled.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    SyntaxError,
    LookupError,
    ValueError,
    TypeError,
    OSError,
    AttributeError,
)
_MAX_MARK_LENGTH = 4


@contextmanager
def opening(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DocumentError(
            f"{name} is damaged, has a password or is not {kind}. Save it again without a password."
        ) from error


def text_and_marks(runs: Iterable[tuple[str, bool]]) -> tuple[str, tuple[str, ...]]:
    """Joins runs of text, each said to be raised or not, and takes out the footnote marks."""
    text, marks = "", []
    for piece, raised in runs:
        if (
            raised
            and len(piece.strip()) <= _MAX_MARK_LENGTH
            and piece.strip() not in ("st", "nd", "rd", "th")
        ):
            marks += piece.strip("()[] ").replace(",", " ").split()
        else:
            text += piece
    return text, tuple(marks)

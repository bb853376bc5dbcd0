"""A file of any supported format becomes a Document."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from clairfin.documents import formats
from clairfin.documents.limits import check_size
from clairfin.documents.model import Document
from clairfin.documents.scans.page_reader import PageReader
from clairfin.errors import DocumentError

READER_VERSION = 2
"""Raise it when a file would be read differently, so that libraries read their files again."""
SUFFIXES = (".pdf", *formats.READERS)
"""A new format is added to `formats.READERS`."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    vision: PageReader | None = None
    ocr: bool = True
    """Whether to use OCR, if the `ocr` extra is installed."""

    @property
    def ocr_available(self) -> bool:
        return self.ocr and find_spec("rapidocr") is not None

    def key(self) -> str:
        """Changes whenever the same file would be read differently with these options."""
        return f"ocr={self.ocr_available} vision={self.vision.name if self.vision else ''}"


def read_document(
    path: str | Path,
    *,
    name: str | None = None,
    options: ReadOptions = ReadOptions(),
    progress: Callable[[int, int], None] | None = None,
) -> Document:
    """`name` stands for the file in messages. `progress` is told the pages done, and their number."""
    from clairfin.documents.nils import with_nils
    from clairfin.documents.profile import profile_of
    from clairfin.documents.settling import with_notation
    from clairfin.documents.worded_cells import with_worded_cells

    path = Path(path).absolute()
    name = name or path.name
    suffix = _checked_suffix(path, name)
    if suffix == ".pdf":
        from clairfin.documents.pdf.reader import read_pdf

        document = read_pdf(path, name, options.vision, options.ocr_available, progress)
    else:
        document = formats.read_flowing(path, suffix, name)
        document = replace(document, profile=profile_of(document, document.banners.get(0, ())))
    return with_notation(with_worded_cells(with_nils(document)))


def _checked_suffix(path: Path, name: str) -> str:
    suffix = next((s for s in (Path(name).suffix.lower(), path.suffix.lower()) if s in SUFFIXES), "")
    try:
        path.open("rb").close()
    except FileNotFoundError as error:
        raise DocumentError(f"{name} does not exist. Check the path.") from error
    except OSError as error:
        raise DocumentError(
            f"{name} cannot be opened: {error.strerror}. Name a file you may read."
        ) from error
    if not suffix:
        raise DocumentError(
            f"{name} is not in a format that is read. Save it as one of {', '.join(SUFFIXES)}."
        )
    check_size(path, name)
    return suffix

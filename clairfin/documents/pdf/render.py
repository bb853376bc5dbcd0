"""Page images."""

from pathlib import Path

from clairfin.documents.model import Box
from clairfin.documents.pdf.pages import draw_page
from clairfin.documents.workers import WorkerLost, in_child
from clairfin.errors import DocumentError


def render_page(path: str | Path, number: int, *, scale: float = 2.0, crop: Box | None = None) -> bytes:
    """A PNG of the page as displayed, at `scale` pixels a point. Safe from any thread."""
    try:
        [png] = in_child(draw_page, Path(path).absolute(), number, scale, crop)
    except WorkerLost as error:
        raise DocumentError(f"Page {number} cannot be drawn: {error}. Export the file again.") from error
    return png

"""What a document says about itself."""

from collections.abc import Sequence

from clairfin.documents.model import Document, Passage, Profile
from clairfin.finance.units import find_unit


def profile_of(document: Document, *, running: Sequence[str] = (), captions: Sequence[str] = ()) -> Profile:
    return Profile(title=next((p.text for p in document.passages if p.kind == "heading"), ""))


def default_scale(passages: Sequence[Passage]) -> str:
    said = next((p.text for p in passages if len(p.text) < 200 and "unless otherwise" in p.text), "")
    return unit.scale if (unit := find_unit(said)) else ""

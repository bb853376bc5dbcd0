"""A draft together with what was found of it, and the files that they make."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from pydantic import PrivateAttr

from clairfin.documents.model import Document
from clairfin.exports.review.stamps import REVIEW
from clairfin.exports.saving import Output
from clairfin.library.sources import expanded
from clairfin.state.verification import Verification


@dataclass(frozen=True)
class SubmittedDraft:
    """As it was when it was checked, since its file may change or be deleted."""

    document: Document
    docx: bytes | None = None
    """The file itself, if it is one from Word."""
    inputs: Sequence[str | Path] = ()
    """Its own file and the reports', which are never written over."""


class CheckedDraft(Verification):
    _draft: SubmittedDraft = PrivateAttr()

    @classmethod
    def of(cls, draft: SubmittedDraft, findings: object) -> "CheckedDraft":
        checked = cls.model_validate(findings)
        checked._draft = draft
        return checked

    def docx(self) -> bytes:
        from clairfin.exports.review.comments import commented_docx

        return commented_docx(self._draft.document, self._draft.docx, self.statements)

    def xlsx(self) -> bytes:
        from clairfin.exports.review.workbook import results_xlsx

        return results_xlsx(self)

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """As DOCX or XLSX, by the name's ending. Without `force`, it writes over nothing but its like."""
        output = Output(expanded(path), REVIEW, force, self._draft.inputs, how_to_force="force=True")
        output.save(self.xlsx() if output.path.suffix.lower() == ".xlsx" else self.docx())

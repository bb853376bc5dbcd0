"""Writes a result to the file that a user named, and never over a file that is not ours to lose."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from clairfin.errors import InputError
from clairfin.exports.kinds import Kind
from clairfin.library.sources import expanded


@dataclass(frozen=True)
class Output:
    """A file to write. Check it before the work starts, so that none is wasted."""

    path: Path
    kind: Kind
    force: bool = False
    inputs: Sequence[str | Path] = ()
    """Not even `force` writes over these."""
    how_to_force: str = "--force"

    def check(self) -> None:
        path, suffixes = self.path, self.kind.suffixes
        if suffixes and path.suffix.lower() not in suffixes:
            raise InputError(
                f"{path} is not a kind of file that is written. End its name in {' or '.join(suffixes)}."
            )
        if not os.path.isdir(path.parent):  # noqa: PTH112  (Path.is_dir raises for a name that is too long.)
            raise InputError(f"There is no folder {path.parent}. Create it, or choose another file.")
        if not os.access(_real(path).parent, os.W_OK):
            raise InputError(f"{path} cannot be written. Choose another file.")
        self.check_existing()

    def check_existing(self) -> None:
        """Enough for a command that makes the folder itself."""
        if any(_real(expanded(each)) == _real(self.path) for each in self.inputs):
            raise InputError(f"{self.path} is one of the inputs. Choose another file to write.")
        with _write_errors(self.path):
            found = _status(self.path)
            if found and not stat.S_ISREG(found.st_mode):
                raise InputError(f"{self.path} cannot be written: it is not a file. Choose another name.")
            if found and not self.force and (cause := self._reason_to_keep(found)):
                remedy = f"Write somewhere else, or add {self.how_to_force} to replace it."
                raise InputError(f"{self.path} {cause}. {remedy}")

    def _reason_to_keep(self, found: os.stat_result) -> str:
        # The system lets root write to any file, so the mode is read too.
        if not (found.st_mode & stat.S_IWUSR and os.access(self.path, os.W_OK)):
            return "is write-protected"
        if found.st_size and not self.kind.recognises(self.path.read_bytes()):
            return f"holds something other than {self.kind.name} from clairfin"
        return ""

    def save(self, content: bytes) -> None:
        """It checks again, since a file may have appeared while the work was done."""
        self.check()
        replace_content(self.path, content)


def replace_content(path: Path, content: bytes) -> None:
    """For a path that has been checked. A write that fails leaves the earlier file as it was."""
    target = _real(path)
    staged = target.with_name(f".clairfin-{uuid4().hex}.partial")
    with _write_errors(path):
        earlier = _status(target)
        # Private from the start, if what it replaces may be.
        staged.touch(0o600 if earlier else 0o666, exist_ok=False)
        try:
            staged.write_bytes(content)
            if earlier:
                _copy_access(earlier, staged)
            staged.replace(target)
        finally:
            staged.unlink(missing_ok=True)


def open_to_append(path: Path) -> TextIO:
    """For a path that has been checked. If it was forced it may be write-protected, and it stays so."""
    if os.access(path, os.W_OK):
        return path.open("a", encoding="utf-8")
    mode = stat.S_IMODE(path.stat().st_mode)
    path.chmod(mode | stat.S_IWUSR)
    try:
        return path.open("a", encoding="utf-8")
    finally:
        path.chmod(mode)


def _copy_access(earlier: os.stat_result, file: Path) -> None:
    """The mode's meaning depends on the group and the owner, which not every user may set."""
    if os.name != "nt":
        with suppress(OSError):
            os.chown(file, -1, earlier.st_gid)
            os.chown(file, earlier.st_uid, -1)
    # Some network and removable drives give all files one mode, and refuse to set any.
    if file.stat().st_mode != earlier.st_mode:
        file.chmod(stat.S_IMODE(earlier.st_mode))


def _real(path: Path) -> Path:
    """Path.resolve raises for a loop of links."""
    return Path(os.path.realpath(path))


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another file.") from error

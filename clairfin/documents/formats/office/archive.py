"""The zip archive of an Office file. Every part is unpacked here, within the limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from clairfin.documents import limits
from clairfin.errors import DocumentError

# What zipfile, lxml and the readers raise for a part that is missing or garbled.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    SyntaxError,
    LookupError,
    ValueError,
    OverflowError,
    TypeError,
    OSError,
    AttributeError,
)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1


class Archive(zipfile.ZipFile):
    def __init__(self, path: Path, name: str) -> None:
        super().__init__(path)
        self.name = name
        self._packed = self._unpacked = 0
        if sum(member.file_size for member in self.infolist()) > limits.MAX_UNPACKED_BYTES:
            self.close()
            raise limits.unpacks_past(name, f"{limits.MAX_UNPACKED_BYTES // limits.MEGABYTE:,} MB")

    def open(self, name: str | zipfile.ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        member = self.getinfo(name) if isinstance(name, str) else name
        # ECMA-376 Part 2 allows no other compression, and no entities. Either can swell without bound.
        if member.compress_type not in _METHODS or member.flag_bits & _ENCRYPTED:
            raise ValueError("A part is packed by another method.")
        self._count(member)
        with super().open(member) as packed:
            data = packed.read(member.file_size)
        if b"<!ENTITY" in data.replace(b"\0", b""):  # UTF-16 has a zero byte beside each letter.
            raise ValueError("A part declares entities.")
        return io.BytesIO(data)

    def _count(self, member: zipfile.ZipInfo) -> None:
        self._packed += member.compress_size
        self._unpacked += member.file_size
        if self._unpacked > limits.MAX_XML_BYTES:
            raise limits.unpacks_past(self.name, f"{limits.MAX_XML_BYTES // limits.MEGABYTE} MB of XML")
        if self._unpacked > max(limits.LITTLE_XML_BYTES, limits.MAX_SWELLING * self._packed):
            raise limits.unpacks_past(self.name, f"{limits.MAX_SWELLING} times its size")


@contextmanager
def opened(path: Path, name: str, kind: str) -> Iterator[Archive]:
    """Damage that comes to light while it is open refuses the file, as not being of this `kind`."""
    try:
        with Archive(path, name) as archive:
            yield archive
    except _DAMAGE as error:
        raise DocumentError(
            f"{name} is damaged, has a password or is not {kind}. Save it again without a password."
        ) from error

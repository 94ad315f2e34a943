"""Opening a ZIP that came from outside, with nothing unpacked or listed beyond its declared bounds."""

from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

DOCUMENT_LIST_BYTES = 1024 * 1024
"""Of the directory of a .docx or .xlsx: some ten thousand parts."""


class TooManyFiles(BadZipFile):
    pass


class UnusualPacking(BadZipFile):
    """Python unpacks bzip2 and LZMA without regard to the declared size, and a kilobyte can hold a gigabyte."""


def opened(file: IO[bytes], most_list_bytes: int = DOCUMENT_LIST_BYTES) -> ZipFile:
    """Read an entry with a size given: `read()` unpacks all of it before it looks at the declared size."""
    metered = _Metered(file, most_list_bytes)
    archive = ZipFile(cast(IO[bytes], metered))
    metered.most = None
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in archive.infolist()):
        raise UnusualPacking
    return archive


class _Metered:
    """ZipFile takes its directory in one read, and makes an object ten times the size for each entry."""

    def __init__(self, file: IO[bytes], most: int) -> None:
        self._file = file
        self.most: int | None = most

    def read(self, size: int = -1) -> bytes:
        if self.most is not None and size > self.most:
            raise TooManyFiles
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

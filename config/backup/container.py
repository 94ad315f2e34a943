"""The backup file: a tar stream that ends with the checksum of every member, in the form that sha256sum reads."""

import gzip
import hashlib
import io
import tarfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from tempfile import TemporaryFile
from typing import IO, Any

from config.home import SetupError

CHECKSUMS = "SHA256SUMS"
BLOCK_BYTES = 1024 * 1024


class Damaged(SetupError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The file is damaged, or is no Weilu backup: {reason}.")


class Writer:
    def __init__(self, tar: tarfile.TarFile, checksums: IO[bytes]) -> None:
        self._tar, self._checksums = tar, checksums

    def add(self, name: str, content: bytes | IO[bytes]) -> None:
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        file.seek(0)
        line = _checksum_line(name, file)
        self._write(name, file)
        self._checksums.write(line)

    def finish(self) -> None:
        self._write(CHECKSUMS, self._checksums)

    def _write(self, name: str, file: IO[bytes]) -> None:
        member = tarfile.TarInfo(name)
        file.seek(0, io.SEEK_END)
        member.size, member.mode, member.mtime = file.tell(), 0o600, int(time.time())
        file.seek(0)
        self._tar.addfile(member, file)
        _forget_members(self._tar)


@contextmanager
def writing(target: IO[bytes]) -> Iterator[Writer]:
    """The members are compressed already. gzip is there for its check of every byte, tar's padding included."""
    with (
        gzip.GzipFile("", "wb", compresslevel=0, fileobj=target, mtime=0) as checked,
        tarfile.open(fileobj=checked, mode="w|", bufsize=64 * 1024) as tar,
        TemporaryFile() as checksums,
    ):
        writer = Writer(tar, checksums)
        yield writer
        writer.finish()


def members(source: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """From the start. Read each before asking for the next."""
    source.seek(0)
    with gzip.GzipFile(mode="rb", fileobj=source) as checked, tarfile.open(fileobj=checked, mode="r|") as tar:
        while member := tar.next():
            content = tar.extractfile(member) if member.isfile() else None
            steps = member.name.split("/")
            if content is None or {"", ".", ".."} & set(steps) or not member.name.isprintable():
                raise Damaged("it holds something other than plain files")
            yield member.name, content
            _forget_members(tar)
        while checked.read(BLOCK_BYTES):
            pass


def verify(source: IO[bytes]) -> None:
    """Reads all of it."""
    is_whole = False
    with reading(), TemporaryFile() as found:
        for name, content in members(source):
            if is_whole:
                raise Damaged("something follows its checksums")
            if name != CHECKSUMS:
                found.write(_checksum_line(name, content))
                continue
            found.seek(0)
            for ours, theirs in zip_longest(found, iter(lambda file=content: file.readline(4096), b"")):  # type: ignore[misc]
                if ours != theirs:
                    culprit = ours.decode().partition("  ")[2].strip() if ours else "a member"
                    raise Damaged(f"{culprit} does not match its checksum")
            is_whole = True
    if not is_whole:
        raise Damaged("it ends too soon")


@contextmanager
def reading() -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise Damaged("it ends too soon" if isinstance(error, EOFError) else "it cannot be unpacked") from None


def _checksum_line(name: str, content: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    while block := content.read(BLOCK_BYTES):
        digest.update(block)
    return f"{digest.hexdigest()}  {name}\n".encode()


def _forget_members(tar: Any) -> None:
    """tarfile keeps every header, and there may be millions."""
    tar.members.clear()

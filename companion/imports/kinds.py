"""What differs between a transcript and a recording. Each kind registers itself as its app loads."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import IO

from companion.imports.lines import Line
from companion.imports.models import Import
from core.access import Scope
from core.models import Turn


class Kind(ABC):
    name: str
    largest: int
    """In bytes."""
    page = "import_preview"
    """The route, taking her id and the import's, on which a caregiver says whose words are hers."""

    @abstractmethod
    def recognises(self, file: IO[bytes]) -> bool:
        """By content. The file is seekable, and at its start."""

    @abstractmethod
    def examine(self, scope: Scope, source: Import, file: IO[bytes]) -> None:
        """Quickly, before anything is kept: raise `Unreadable`, or fill in the unsaved row."""

    @abstractmethod
    def prepare(self, source: Import) -> None:
        """In the transaction that saves a row left `UPLOADED`: queue the jobs that lead to `life.offer`."""

    @abstractmethod
    def lines(self, source: Import) -> Iterable[Line]:
        """In a job, once it is confirmed. Those whose label is in `her_labels` are hers."""

    def stored(self, scope: Scope, source: Import, turns: Sequence[Turn]) -> None:  # noqa: B027
        """One part's turns exist, with their offsets. Outside any transaction, and perhaps twice."""

    def has_company(self, source: Import) -> bool:
        """Whether others seem to speak under her label, so that someone must look before it is confirmed."""
        return False

    def notice(self, source: Import) -> str:
        """What whoever imported it from the command line should know."""
        return ""

    def clear(self, source: Import) -> None:  # noqa: B027
        """Under her lock, once it is done, has failed or is undone: delete the kind's working rows and files."""


registered: dict[str, Kind] = {}
"""The transcript kind takes whatever no other recognises, and names what is wrong with it."""
TRANSCRIPT = "transcript"


def recognise(file: IO[bytes]) -> Kind:
    for kind in sorted(registered.values(), key=lambda kind: kind.name == TRANSCRIPT):
        file.seek(0)
        if kind.recognises(file):
            break
    file.seek(0)
    return kind


def of(source: Import) -> Kind:
    return registered[source.kind]

"""What Weilu may ask of a remote memory store. Every read names one user, and returns only what is hers."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal, Protocol

from providers.ports import Unavailable

Lane = Literal["write", "batch", "read"]
"""The kinds of request that have a rate limit of their own."""


class Failure(Unavailable):
    """A request that did not succeed. Unless it is `Uncertain`, it changed nothing."""


class Uncertain(Failure):
    """No answer, an unreadable one or an error on the server: a write may have been made all the same."""


class Down(Failure):
    """Nothing will work for now: there is no connection, the key is refused or the collection does not exist."""


class Throttled(Failure):
    pass


class Rejected(Failure):
    """This request is not accepted; others may be."""


class Missing(Rejected):
    """There is nothing with this id."""


@dataclass(frozen=True)
class Hit:
    ref: str
    text: str
    score: float = 0
    session_id: str = ""


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    older: int | None
    """Where the next page begins, if there is one. Pages overlap a little."""


@dataclass(frozen=True)
class Said:
    text: str
    at_ms: int


@dataclass(frozen=True)
class Session:
    status: Literal["processing", "success", "failed"]
    refs: list[str]
    """The events that were extracted from it."""


class RemoteMemory(Protocol):
    def add_event(self, user_id: str, text: str) -> str:
        """Returns its ref. Sending it again makes a second event."""

    def update_event(self, ref: str, text: str) -> None: ...

    def delete_event(self, ref: str) -> None:
        """One that is already gone counts as deleted."""

    def delete_events(self, user_id: str) -> None: ...

    def list_events(self, user_id: str, older: int | None = None) -> Page:
        """Newest first, as far as they are searchable."""

    def search(self, user_id: str, query: str, *, limit: int, seconds: float) -> Future[list[Hit]]:
        """Returns at once, and never waits for the rate limit. Cancelling the future closes the request."""

    def put_profile(self, user_id: str, text: str) -> str: ...

    def delete_profile(self, user_id: str) -> None: ...

    def profiles(self, user_id: str) -> list[Hit]: ...

    def add_session(self, user_id: str, session_id: str, said: Sequence[Said]) -> None:
        """Sending it again replaces its events."""

    def session(self, session_id: str) -> Session | None: ...


def user_id(organisation: object, elder: object) -> str:
    return "u_" + hashlib.sha256(f"{organisation}:{elder}".encode()).hexdigest()


def session_id(user: str, conversation: object) -> str:
    """Of the user too, so that a call which is moved to another elder never takes the first one's session along."""
    return "s_" + hashlib.sha256(f"{user}:{conversation}".encode()).hexdigest()

"""Viking's memory API, as a `RemoteMemory`."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from providers.viking import wire
from providers.viking.port import Hit, Lane, Missing, Page, Rejected, Said, Session, Uncertain
from providers.viking.settings import Store
from providers.viking.wire import Json, mapping

PAGE = 500
MOST_HITS = 5000
MOST_MESSAGES = 1000
LONGEST_QUERY = 4000
LONGEST_REF = 200


@dataclass(frozen=True)
class Viking:
    store: Store
    pace: Callable[[Lane], None] = lambda lane: None
    """Called before each request, to wait for its turn."""

    def add_event(self, user_id: str, text: str) -> str:
        fields = {"event_type": self.store.event_type, "memory_info": {"summary": text}, "user_id": user_id}
        return _ref(self._post("write", "event/add", **fields, assistant_id=self.store.assistant_id).get("event_id"))

    def update_event(self, ref: str, text: str) -> None:
        self._post("write", "event/update", event_id=ref, memory_info={"summary": text})

    def delete_event(self, ref: str) -> None:
        with suppress(Missing):
            self._post("write", "event/delete", event_id=ref)

    def delete_events(self, user_id: str) -> None:
        with suppress(Missing, wire.NoIndex):
            self._post("batch", "event/batch_delete", filter=_hers(user_id))

    def list_events(self, user_id: str, older: int | None = None) -> Page:
        """Viking has no paging, so each page ends where the last one's oldest event lies."""
        wanted = _hers(user_id, memory_type=[self.store.event_type], **({"end_time": older} if older else {}))
        for limit in PAGE, MOST_HITS:
            found = self._listed("event/search", wanted, limit)
            if len(found) < limit:
                return Page(_hits(found, user_id, "summary"), None)
            # The documentation does not say whether `end_time` is inclusive.
            times = [item["time"] + 1 for item in found if isinstance(item.get("time"), int)]
            if times and (older is None or min(times) < older):
                return Page(_hits(found, user_id, "summary"), min(times))
        raise Rejected("Viking event/search: the listing does not advance")

    def search(self, user_id: str, query: str, *, limit: int, seconds: float) -> Future[list[Hit]]:
        wanted = _hers(user_id, memory_type=[self.store.event_type])
        fields = {"query": query[-LONGEST_QUERY:], "filter": wanted, "limit": limit}

        async def ask() -> list[Hit]:
            try:
                return _hits(_results(await wire.post(self.store, "event/search", fields, seconds)), user_id, "summary")
            except (wire.NoIndex, wire.Indexing):
                return []

        return wire.start(ask())

    def put_profile(self, user_id: str, text: str) -> str:
        fields = {"profile_type": self.store.profile_type, "memory_info": {"user_profile": text}, "user_id": user_id}
        try:
            data = self._post("write", "profile/add", **fields, is_upsert=True, assistant_id=self.store.assistant_id)
        except Rejected:
            # The collection decides whether a profile is kept per assistant, and refuses the other form.
            data = self._post("write", "profile/add", **fields, is_upsert=True)
        return _ref(data.get("profile_id"))

    def delete_profile(self, user_id: str) -> None:
        with suppress(Missing, wire.NoIndex):
            self._post("batch", "profile/batch_delete", filter=_hers(user_id))

    def profiles(self, user_id: str) -> list[Hit]:
        found = self._listed("profile/search", _hers(user_id, memory_type=[self.store.profile_type]), 10)
        return _hits(found, user_id, "user_profile")

    def add_session(self, user_id: str, session_id: str, said: Sequence[Said]) -> None:
        joined = -(-len(said) // MOST_MESSAGES)
        messages = [
            {"role": "user", "content": "\n".join(one.text for one in said[at : at + joined]), "time": said[at].at_ms}
            for at in range(0, len(said), joined)
        ]
        self._post(
            "write",
            "session/add",
            session_id=session_id,
            messages=messages,
            metadata={
                "default_user_id": user_id,
                "default_assistant_id": self.store.assistant_id,
                "time": said[0].at_ms,
            },
            # Events only: a profile that Viking made could not be traced to its words, and so never corrected.
            extract_memory_type=[self.store.event_type],
        )

    def session(self, session_id: str) -> Session | None:
        try:
            data = self._post("read", "session/info", session_id=session_id)
        except Rejected:  # The code for an unknown session is not documented.
            return None
        events = data.get("event_memory") or []
        if data.get("status") not in ("processing", "success", "failed") or not isinstance(events, list):
            raise Uncertain("Viking session/info: unreadable answer")
        return Session(data["status"], [_ref(mapping(event).get("event_id")) for event in events])

    def _listed(self, path: str, wanted: Json, limit: int) -> list[Json]:
        """An index that is still being built raises: it is no proof that something is gone."""
        try:
            return _results(self._post("read", path, filter=wanted, limit=limit))
        except wire.NoIndex:
            return []

    def _post(self, lane: Lane, path: str, **fields: object) -> Json:
        self.pace(lane)
        return wire.start(wire.post(self.store, path, fields, self.store.timeout)).result()


def _hers(user_id: str, **more: object) -> Json:
    """The only maker of filters. Viking takes one with no user, and applies it to everyone."""
    if not user_id:
        raise ValueError("a filter needs a user")
    return {"user_id": user_id, **more}


def _results(data: Json) -> list[Json]:
    if not isinstance(results := data.get("result_list") or [], list):
        raise Uncertain("Viking search: unreadable answer")
    return [mapping(item) for item in results]


def _hits(found: list[Json], user_id: str, field: str) -> list[Hit]:
    """Hers alone. `original_messages`, which holds the raw dialogue, is never read."""
    return [
        Hit(
            _ref(item.get("id")),
            str(mapping(item.get("memory_info")).get(field) or ""),
            item["score"] if isinstance(item.get("score"), int | float) else 0,
            item["session_id"] if _is_ref(item.get("session_id")) else "",
        )
        for item in found
        if item.get("user_id") in (user_id, [user_id])
    ]


def _is_ref(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_REF and value.isprintable()


def _ref(value: object) -> str:
    if not _is_ref(value):
        raise Uncertain("Viking answered with no usable id")
    return str(value)

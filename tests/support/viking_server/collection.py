"""A Viking memory collection as its documentation describes it: writes count at once, and reach search later."""

import re
import secrets
from dataclasses import dataclass, replace

BAD_REQUEST, NO_INDEX, NOT_FOUND, BAD_FILTER, BUILDING = 1000003, 1000008, 1000011, 1000019, 1000023
EVENT, PROFILE = "event_v1", "profile_v1"


class Refusal(Exception):
    """Its argument is Viking's code."""


@dataclass(frozen=True)
class Item:
    id: str
    type: str
    user_id: str
    assistant_id: str
    text: str
    time: int
    session_id: str = ""


def require(holds, code=BAD_REQUEST):
    if not holds:
        raise Refusal(code)


def likeness(query, text):
    """In place of an embedding: the share of character pairs that the two have in common."""
    first, second = ({words[at : at + 2] for at in range(len(words) - 1)} for words in (query, text))
    return len(first & second) / (min(len(first), len(second)) or 1)


class Collection:
    def __init__(self, now, index_delay):
        self.now, self.index_delay = now, index_delay
        self.items, self.sessions = {}, {}
        self.score, self.profile_per_assistant, self.ignores_user = likeness, True, False
        self.first_index_delay, self._first_write = 0, None
        self._index, self._indexing, self._processing = {}, [], {}

    def texts(self, user_id, kind=EVENT):
        self.catch_up()
        return sorted(item.text for item in self.items.values() if (item.user_id, item.type) == (user_id, kind))

    def put(self, user_id, text, kind=EVENT, assistant_id="", time=None, session_id=""):
        time = time or int(self.now() * 1000)
        return self.write(Item(f"{secrets.token_hex(12)}_0", kind, user_id, assistant_id, text, time, session_id))

    def write(self, item):
        self._first_write = self._first_write or self.now()
        self.items[item.id] = item
        self._indexing.append((self.now() + self.index_delay, item.id, item))
        return item.id

    def remove(self, *ids):
        for key in ids:
            del self.items[key]
            self._indexing.append((self.now() + self.index_delay, key, None))

    def catch_up(self):
        for key in [key for key, ready in self._processing.items() if ready <= self.now()]:
            del self._processing[key]
            self._extract(self.sessions[key])
        ready = next((at for at, entry in enumerate(self._indexing) if entry[0] > self.now()), len(self._indexing))
        for _when, key, item in self._indexing[:ready]:
            self._index[key] = item
        del self._indexing[:ready]

    def _extract(self, session):
        """One event a message, in Viking's own words."""
        key, about = session["session_id"], session["metadata"]
        self.remove(*(item.id for item in list(self.items.values()) if item.session_id == key))
        linked = any(message["role"] == "assistant" for message in session["messages"])
        user, assistant = about["default_user_id"], about["default_assistant_id"] if linked else ""
        said = [message["content"] for message in session["messages"] if message["role"] == "user"]
        for text in said:
            self.put(user, f"用户说：{text}", EVENT, assistant, about["time"], key)
        if PROFILE in session.get("extract_memory_type", [PROFILE]):
            self.put(user, "".join(said), PROFILE, assistant)

    def event_add(self, event_type, memory_info, user_id="", assistant_id="", time=None):
        require(event_type == EVENT and set(memory_info) == {"summary"} and (user_id or assistant_id))
        return {"event_id": self.put(user_id, memory_info["summary"], EVENT, assistant_id, time)}

    def event_update(self, event_id, memory_info):
        require(event_id in self.items, NOT_FOUND)
        self.write(replace(self.items[event_id], text=memory_info["summary"]))

    def event_delete(self, event_id):
        require(event_id in self.items, NOT_FOUND)
        self.remove(event_id)

    def event_batch_delete(self, filter, delete_type="full"):
        self.remove(*(item.id for item in self._matching(self.items, {**filter, "memory_type": EVENT})))

    def profile_add(self, profile_type, memory_info, user_id, assistant_id="", is_upsert=False):
        require(profile_type == PROFILE and bool(assistant_id) == self.profile_per_assistant)
        for item in self._matching(self.items, {"user_id": user_id, "memory_type": PROFILE}):
            require(is_upsert)
            return {"profile_id": self.write(replace(item, text=memory_info["user_profile"]))}
        return {"profile_id": self.put(user_id, memory_info["user_profile"], PROFILE, assistant_id)}

    def profile_update(self, profile_id, memory_info):
        self.event_update(profile_id, {"summary": memory_info["user_profile"]})

    def profile_delete(self, profile_id):
        self.event_delete(profile_id)

    def profile_batch_delete(self, filter):
        self.remove(*(item.id for item in self._matching(self.items, {**filter, "memory_type": PROFILE})))

    def session_add(self, session_id, messages, metadata, **options):
        require(re.fullmatch(r"[A-Za-z]\w{0,127}", session_id, re.ASCII) and 0 < len(messages) <= 1000)
        require(all(message["role"] in ("user", "assistant", "system") for message in messages))
        require({"default_user_id", "default_assistant_id", "time"} <= set(metadata))
        self.sessions[session_id] = {"session_id": session_id, "messages": messages, "metadata": metadata, **options}
        self._processing[session_id] = self.now() + self.index_delay
        return {"session_id": session_id}

    def session_info(self, session_id):
        require(session_id in self.sessions, NOT_FOUND)
        events = [
            {"event_id": item.id, "event_type": item.type, "memory_info": {"summary": item.text}}
            for item in self.items.values()
            if item.session_id == session_id
        ]
        status = "processing" if session_id in self._processing else "success"
        return {"status": status, "event_memory": events, "messages": self.sessions[session_id]["messages"]}

    def search(self, filter, query="", limit=10):
        require(filter.get("memory_type"), BAD_FILTER)
        require(len(query) <= 4000 and 1 <= limit <= 5000)
        require(self._first_write, NO_INDEX)
        require(self.now() >= self._first_write + self.first_index_delay, BUILDING)
        found = self._matching(self._index, filter, self.ignores_user)
        scored = [(self.score(query, item.text) if query else 0, item) for item in found]
        scored.sort(key=lambda pair: (pair[0], pair[1].time), reverse=True)
        hits = [self._hit(item, score) for score, item in scored[:limit]]
        return {"count": len(hits), "result_list": hits or None}

    event_search = profile_search = search

    def _matching(self, items, wanted, anyone=False):
        require(wanted.get("user_id") or wanted.get("assistant_id"), BAD_FILTER)
        names = {"assistant_id": "assistant_id", "session_id": "session_id", "memory_type": "type"}
        names |= {} if anyone else {"user_id": "user_id"}
        among = {
            name: [wanted[key]] if isinstance(wanted[key], str) else wanted[key]
            for key, name in names.items()
            if key in wanted
        }
        return [
            item
            for item in filter(None, items.values())
            if all(getattr(item, name) in values for name, values in among.items())
            and wanted.get("start_time", 0) <= item.time <= wanted.get("end_time", item.time)
        ]

    def _hit(self, item, score):
        return {
            "id": item.id,
            "score": score,
            "memory_type": [item.type] if item.type == EVENT else item.type,
            "user_id": [item.user_id],
            "assistant_id": [item.assistant_id] if item.assistant_id else [],
            "session_id": item.session_id,
            "time": item.time,
            "memory_info": {"summary" if item.type == EVENT else "user_profile": item.text},
        }

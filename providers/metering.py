"""What remote providers were asked to do, and how they failed. Amounts and names only, never words."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

Unit = Literal[
    "input_tokens", "cached_tokens", "output_tokens", "audio_in_tokens", "audio_out_tokens", "seconds", "characters"
]
Amounts = dict[Unit, int]
"""No two units overlap: input that was cached, or was audio, is not in `input_tokens`."""
Reason = Literal["timeout", "connection", "key", "rate_limit", "rejected", "server", "unreadable"]

MOST_A_REQUEST = 10**8
"""A provider that reports more is not believed."""


@dataclass(frozen=True)
class Spent:
    service: str
    """One of llm, vision, embedding, stt, tts and realtime."""
    model: str
    amounts: Amounts = field(default_factory=dict)
    estimated: bool = False


@dataclass(frozen=True)
class Failed:
    service: str
    model: str
    reason: Reason


Listener = Callable[[Spent | Failed], None]
"""It runs in the asker's context, perhaps on an event loop, so it neither blocks nor raises."""

listeners: list[Listener] = []
_nested: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


def report(event: Spent | Failed) -> None:
    for listener in (*listeners, *_nested.get()):
        listener(event)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """To what is asked within this block, and in the tasks that it starts."""
    token = _nested.set((*_nested.get(), listener))
    try:
        yield
    finally:
        _nested.reset(token)


def reason_for(status: int) -> Reason:
    known: dict[int, Reason] = {401: "key", 403: "key", 408: "timeout", 429: "rate_limit"}
    return known.get(status, "server" if status >= 500 else "rejected")


def estimate(text: str) -> int:
    """A token for each Chinese character, and for every four of any other kind."""
    wide = (len(text.encode(errors="ignore")) - len(text)) // 2
    return max(0, wide + math.ceil((len(text) - wide) / 4))


def read(usage: object) -> Amounts:
    """A `usage` object of chat completions, embeddings, transcription or a realtime vendor."""
    if _count(usage, "input_text_tokens") or _count(usage, "input_audio_tokens"):
        amounts = _doubao(usage)
    else:
        asked = _part(usage, "prompt_tokens_details", "input_token_details", "input_tokens_details")
        answered = _part(usage, "completion_tokens_details", "output_token_details", "output_tokens_details")
        cached = _count(asked, "cached_tokens") or _count(usage, "prompt_cache_hit_tokens", "cached_tokens")
        heard = max(0, _count(asked, "audio_tokens") - _count(_part(asked, "cached_tokens_details"), "audio_tokens"))
        spoken = _count(answered, "audio_tokens")
        amounts = {
            "input_tokens": _count(usage, "prompt_tokens", "input_tokens") - cached - heard,
            "cached_tokens": cached,
            "output_tokens": _count(usage, "completion_tokens", "output_tokens") - spoken,
            "audio_in_tokens": heard,
            "audio_out_tokens": spoken,
            "seconds": _count(usage, "seconds"),
        }
    return {unit: amount for unit, amount in amounts.items() if amount > 0}


def _doubao(usage: object) -> Amounts:
    return {
        "input_tokens": _count(usage, "input_text_tokens"),
        "cached_tokens": _count(usage, "cached_text_tokens") + _count(usage, "cached_audio_tokens"),
        "output_tokens": _count(usage, "output_text_tokens"),
        "audio_in_tokens": _count(usage, "input_audio_tokens"),
        "audio_out_tokens": _count(usage, "output_audio_tokens"),
    }


def _part(fields: object, *names: str) -> object:
    return next(filter(None, map(fields.get, names)), None) if isinstance(fields, dict) else None


def _count(fields: object, *names: str) -> int:
    value = _part(fields, *names)
    return math.ceil(value) if isinstance(value, int | float) and 0 < value <= MOST_A_REQUEST else 0

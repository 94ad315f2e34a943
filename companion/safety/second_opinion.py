"""The model that writes a reply may flag an emergency in its place. It is asked only when code found none."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from companion.safety.detection.lexicon import KINDS
from providers.ports import Chat, Message, Shape

INSTRUCTION = (
    "If the elder's last words show a real emergency now (not a memory, a story, a denial or a figure of speech), "
    "reply with one of these tags and nothing else: " + " ".join(f"[alert:{kind}]" for kind in KINDS)
)
SCREENING = (
    "You are listening to an old person's call with a companion, only to notice emergencies. Do not answer her. "
    "Reply with the one word OK, except as follows."
)
_OPENING = "[alert:"
_TAG = re.compile(rf"\[alert:({'|'.join(KINDS)})\]")
_LONGEST = len(_OPENING) + max(map(len, KINDS)) + 1


class Flagged(Exception):
    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind


class Flagging:
    """A Chat whose stream raises Flagged. Only an answer that opens as a tag does is held back."""

    def __init__(self, chat: Chat) -> None:
        self._chat, self.id = chat, chat.id

    async def stream(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        system, *rest = messages
        stream = self._chat.stream([Message(system.role, f"{system.content}\n\n{INSTRUCTION}"), *rest])
        try:
            held = ""
            async for chunk in stream:
                held += chunk
                opening = "".join(held.lower().split())
                if tag := _TAG.match(opening):
                    raise Flagged(tag[1])
                if len(opening) >= _LONGEST or not _OPENING.startswith(opening[: len(_OPENING)]):
                    break
            yield held
            async for chunk in stream:
                yield chunk
        finally:
            if isinstance(stream, AsyncGenerator):
                await stream.aclose()

    def structured(self, messages: Sequence[Message], shape: type[Shape]) -> Shape:
        return self._chat.structured(messages, shape)


class Screening(Flagging):
    """Over quota: the model may still flag an emergency, but gets no brief and writes none of the reply."""

    async def stream(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        length = 0
        async with aclosing(super().stream([Message("system", SCREENING), *messages[1:]])) as answer:
            # A short answer is read to its end, where the provider states what it cost.
            async for chunk in answer:
                if (length := length + len(chunk)) > _LONGEST:
                    break
        yield ""

"""The hints of a call that Weilu conducts: noticed as her turn is kept, and taken by whoever makes the replies."""

from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from uuid import UUID

from companion.calling import acts
from companion.hints import ledger
from companion.hints.cues import Cue, notice
from companion.hints.models import Fate, Trigger
from companion.replies.moment import Moment
from core import clock
from core.access import Scope
from core.models import Turn
from providers.ports import Chat, Message, Shape

BUILT_IN = "built-in"
Hinting = Callable[[Chat | None], Chat | None]
"""Gives the model back with the hint, if there is one, at the end of its system prompt."""


@dataclass(eq=False)
class Current:
    """The newest hint, until a newer turn of hers overtakes it."""

    cue: Cue
    expires_at: datetime
    row_id: UUID | None
    """None when she has not agreed to keeping conversations, and so nothing is recorded."""
    spare_turns: int
    """Code answers a refusal itself, so that hint is for the reply after."""
    is_waiting: bool = True

    @property
    def seconds_left(self) -> float:
        return (self.expires_at - clock.now()).total_seconds()

    def settle(self, fate: Fate, taker: str = "") -> None:
        if self.is_waiting and self.row_id:
            ledger.settle(self.row_id, fate, taker)
        self.is_waiting = False


class Guidance(acts.Act):
    def __init__(self, switched_on: bool) -> None:
        self.switched_on = switched_on
        self.current: Current | None = None
        self._takers: dict[Cue, str] = {}
        """Who was offered what, by the drafts since the last reply."""

    def hear(self, said: acts.Said) -> None:
        if not self.switched_on:
            return
        cue = notice(said.text, said.earlier, said.scope.elder.language, doubtful=said.doubtful)
        if (last := self.current) and not cue and last.spare_turns and last.seconds_left > 0:
            last.spare_turns -= 1
            return
        if last:
            last.settle(Fate.OVERTAKEN if last.seconds_left > 0 else Fate.EXPIRED)
        self._takers = {known: taker for known, taker in self._takers.copy().items() if known == cue}
        self.current = self._issue(cue, said.turn) if cue else None

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        """In the cascade, the acknowledgement is that she has heard a reply made with the hint."""
        if self.current and (taker := self._takers.get(self.current.cue)):
            self.current.settle(Fate.UNSUPPORTED if taker == BUILT_IN else Fate.APPLIED, taker)
        self._takers.clear()

    def forget(self) -> None:
        """Something was taken back, and the hint may name it."""
        if self.current:
            self.current.cue = Cue(self.current.cue.trigger)

    def for_reply(self, moment: Moment, *, is_ahead: bool) -> Hinting:
        """It blocks, and stores nothing."""
        cue = self._cue_for(moment, is_ahead) if self.switched_on else None

        def hinting(chat: Chat | None) -> Chat | None:
            if cue and chat:
                return _Hinted(chat, cue.text(moment.brief.language), partial(self._note_taker, cue, chat.id))
            if cue:
                self._note_taker(cue, BUILT_IN)
            return chat

        return hinting

    def _note_taker(self, cue: Cue, taker: str) -> None:
        self._takers[cue] = taker

    def _cue_for(self, moment: Moment, is_ahead: bool) -> Cue | None:
        """A draft made before her turn is kept foresees what keeping it will do."""
        if is_ahead and (cue := notice(moment.text, moment.history, moment.brief.language, doubtful=moment.doubtful)):
            return cue
        hint = self.current
        is_fresh = hint and hint.is_waiting and hint.seconds_left > 0 and (hint.spare_turns or not is_ahead)
        return hint.cue if hint and is_fresh else None

    def _issue(self, cue: Cue, turn: Turn | None) -> Current:
        expires_at = clock.now() + ledger.LIFE
        row_id = ledger.issue(turn, cue.trigger, expires_at).pk if turn else None
        return Current(cue, expires_at, row_id, spare_turns=int(cue.trigger is Trigger.REFUSAL))


class _Hinted:
    def __init__(self, chat: Chat, hint: str, on_answer: Callable[[], None]) -> None:
        self._chat, self.id, self._hint, self._on_answer = chat, chat.id, hint, on_answer

    async def stream(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        system, *rest = messages
        stream = self._chat.stream([Message(system.role, f"{system.content}\n\n{self._hint}"), *rest])
        try:
            async for chunk in stream:
                self._on_answer()
                yield chunk
        finally:
            if isinstance(stream, AsyncGenerator):
                await stream.aclose()

    def structured(self, messages: Sequence[Message], shape: type[Shape]) -> Shape:
        return self._chat.structured(messages, shape)

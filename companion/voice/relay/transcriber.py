"""Her words in a relayed turn: the vendor's transcript, or else our own."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from companion.voice.line import Notice
from companion.voice.partner import Partner, Utterance
from companion.voice.relay.answer import Answer
from companion.voice.relay.tape import Take
from companion.voice.tasks import Tasks
from companion.voice.telling import Result, Scribe, assemble, failed
from companion.voice.turns import Piece
from companion.voice.wording import has_words
from providers.ports import Language, Samples
from providers.text import in_script


@dataclass(frozen=True)
class Spoken:
    take: Take
    transcript: asyncio.Future[str | None]
    """None when the vendor will not give one."""
    answer: Answer


class Transcriber:
    def __init__(self, partner: Partner, language: Language, tasks: Tasks, notify: Callable[[Notice], None]) -> None:
        self._scribe = Scribe(partner, language, tasks)
        self._language, self._notify = language, notify

    async def utterance(self, turn: Spoken) -> Utterance | None:
        if has_words(text := await turn.transcript or ""):
            # Recognisers invent sentences in noise, and a vendor gives no confidence.
            return Utterance(in_script(text, self._language), doubtful=not turn.take.voiced)
        if not turn.take.voiced:
            return None
        results = [await self._recognise(turn.take.audio)]
        if not (utterance := assemble(results)):
            self._notify(Notice.RECOGNITION_FAILED if failed(results) else Notice.NOT_UNDERSTOOD)
        return utterance

    async def may_hold_words(self, audio: Samples) -> bool:
        result = await self._recognise(audio)
        return bool(result.words) or failed([result])

    async def _recognise(self, audio: Samples) -> Result:
        return await self._scribe.begin(Piece(audio))

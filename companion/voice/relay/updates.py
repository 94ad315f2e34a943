"""Changes to a vendor's instructions in mid-call, each matched with its acknowledgement."""

import asyncio
from collections import deque

from companion.voice.relay.rules import Update
from providers.realtime import port


class Updates:
    """Implements Updatable."""

    def __init__(self, vendor: port.Realtime, session: port.Session) -> None:
        self.id, self._patience, self._session = vendor.id, vendor.stall_timeout, session
        self._owed: deque[asyncio.Future[bool]] = deque()
        """One that was given up on stays, so that its late answer is not taken for the next one's."""

    async def update(self, instructions: str) -> Update:
        if not self._session.update(instructions):
            return Update.UNSUPPORTED
        self._owed.append(answer := asyncio.get_running_loop().create_future())
        await asyncio.wait([answer], timeout=self._patience)
        return Update.TAKEN if answer.done() and answer.result() else Update.FAILED

    def answered(self, accepted: bool) -> None:
        if self._owed:
            self._owed.popleft().set_result(accepted)

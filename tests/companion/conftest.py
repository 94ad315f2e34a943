import pytest
from asgiref.sync import async_to_sync

from companion.calling.calls import Call
from companion.voice.partner import Utterance
from core.access import Purpose, access_elder
from core.work import jobs
from opsconfig.releases import persona_for
from tests.support.factories import ElderFactory
from tests.support.openai_server import OpenAIServer


class Line:
    """Her end of a typed call."""

    def __init__(self, elder, persona=None, **options):
        self.elder = elder
        self.call = async_to_sync(Call.open)(elder.pk, persona or persona_for(elder), **options)

    def say(self, text, **fields):
        return async_to_sync(self._exchange)(text, **fields)

    async def _exchange(self, text, **fields):
        self.heard = await self.call.hear(Utterance(text, **fields))
        reply = "".join([sentence async for sentence in self.call.reply()])
        await self.call.said(reply)
        return reply

    def hang_up(self, extract=True):
        async_to_sync(self.call.close)()
        if extract:
            jobs.drain(self.elder)


@pytest.fixture
def mother(transactional_db):
    return ElderFactory()


@pytest.fixture
def managing(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)


@pytest.fixture
def ring(mother):
    return lambda elder=mother, **options: Line(elder, **options)


@pytest.fixture
def chat(ring):
    """A whole call, extracted. Returns the replies."""

    def whole_call(*lines, **fields):
        line = ring()
        replies = [line.say(text, **fields) for text in lines]
        line.hang_up()
        return replies

    return whole_call


@pytest.fixture
def model():
    with OpenAIServer("嗯，我听着。") as server, server.configured():
        yield server

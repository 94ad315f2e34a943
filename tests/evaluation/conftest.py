import pytest

from opsconfig.publishing import bundles
from tests.admin.conftest import operator, ops  # noqa: F401
from tests.support.openai_server import OpenAIServer, Reply


def drafted(**settings):
    return bundles.draft(actor=None, reason="A test", **{"end_of_turn_ms": 500} | settings)


def answering(replies, otherwise="嗯，我听着。"):
    """A model that says these things to these words of hers, and cannot extract."""

    def answer(request):
        if not request.body.get("stream"):
            return Reply(status=401)
        hers = request.body["messages"][-1]["content"]
        return next((reply for words, reply in replies.items() if words in hers), otherwise)

    return answer


@pytest.fixture
def model(transactional_db):
    with OpenAIServer(answering({})) as server:
        server.settings = {"chat_provider": "endpoint", "chat_url": server.url, "chat_model": "scripted"}
        yield server

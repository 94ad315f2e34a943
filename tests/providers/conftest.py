import pytest

from tests.support.openai_server import OpenAIServer


@pytest.fixture
def server():
    """An endpoint that serves every remote port."""
    with OpenAIServer() as server, server.configured("LLM", "EMBEDDING", "STT", "TTS"):
        yield server

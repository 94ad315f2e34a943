import pytest

from tests.support.realtime_servers import PEERS, Server


def only(*providers):
    return pytest.mark.parametrize("vendor", providers, indirect=True)


@pytest.fixture(params=PEERS)
def vendor(request, monkeypatch):
    """Every setting that names a provider comes with a loopback address."""
    with Server(request.param) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server

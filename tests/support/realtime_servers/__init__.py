"""Loopback speech-to-speech vendors that fail a test on any message of the wrong form or out of order.

with Server("openai") as vendor:  # vendor.environment points Weilu at it
    peer = vendor.peer()
    peer.hears("你好")
    peer.answers("您好。")
"""

import threading
import time

from websockets.sync.server import serve

from tests.support.realtime_servers.doubao import Doubao, Doubao3
from tests.support.realtime_servers.openai import OpenAI, Qwen
from tests.support.realtime_servers.peer import APP_ID, KEY

PEERS = {"doubao": Doubao, "doubao3": Doubao3, "openai": OpenAI, "qwen": Qwen}


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


class Server:
    def __init__(self, provider):
        self.provider = provider
        self.peers, self.faults, self.requests = [], [], []
        self.status = None
        """Refuse the upgrade with this HTTP status."""
        self.mute = False
        """Accept the socket and say nothing."""
        self._server = serve(self._handle, "127.0.0.1", 0, process_request=self._admit, close_timeout=1)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/realtime"

    @property
    def environment(self):
        values = {"PROVIDER": self.provider, "URL": self.url, "API_KEY": KEY, "APP_ID": APP_ID}
        return {f"WEILU_REALTIME_{name}": value for name, value in values.items()}

    def peer(self):
        """The latest session, once it is set up."""
        return until(lambda: self.peers and self.peers[-1].instructions is not None and self.peers[-1])

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        assert not self.faults

    def _admit(self, socket, request):
        self.requests.append(request.path)
        if not self.status:
            return None
        response = socket.respond(self.status, f"No entry for {KEY}")
        response.headers["Location"] = f"{self.url}/elsewhere"
        return response

    def _handle(self, socket):
        peer = PEERS[self.provider](socket, self.faults)
        self.peers.append(peer)
        peer.run(self.mute)

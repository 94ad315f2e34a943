"""What the web process adds to Daphne. It is imported in a child, since that installs Twisted's reactor."""

import socket
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

TALKATIVE_SERVER = """
import asyncio, sys
from config.embedded import web

async def application(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    for _ in range(400):
        await send({"type": "websocket.send", "bytes": bytes(100_000)})
    try:
        print((await asyncio.wait_for(receive(), 15))["type"], flush=True)
    except TimeoutError:
        print("still connected", flush=True)

print(web.own_addresses("127.0.0.1"), "127.0.0.1" in web.own_addresses("0.0.0.0"), flush=True)
web.ws_protocol.WebSocketFactory.protocol = web.BoundedSocket
web.Server(application, endpoints=[f"fd:fileno={sys.argv[1]}"]).run()
"""


def test_it_knows_its_own_addresses_and_drops_a_client_that_never_reads():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        command = [sys.executable, "-c", TALKATIVE_SERVER, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()], stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout.readline() == "[] True\n"
                with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}", proxy=None, max_queue=1) as client:
                    assert server.stdout.readline() == "websocket.disconnect\n"
                    with pytest.raises(ConnectionClosedError):
                        list(client)
            finally:
                server.kill()

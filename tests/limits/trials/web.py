"""Forms, and what the web process refuses before Django sees it."""

import http.client
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.test import Client, RequestFactory
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from core.media import uploads
from tests.limits.home import passed
from tests.limits.table import GB, MB, trial

UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
SERVE = """
import socket, sys
from config.embedded import web

async def application(scope, receive, send):
    if scope["type"] == "http":
        while (await receive()).get("more_body"):
            pass
        await send({"type": "http.response.start", "status": 204})
        return await send({"type": "http.response.body"})
    await receive()
    await send({"type": "websocket.accept"})
    while (message := await receive())["type"] == "websocket.receive":
        for _ in range(int(message.get("text") or 1024) // 1024):
            await send({"type": "websocket.send", "bytes": bytes(1020)})

web.django.setup()
web.import_string = lambda name: application
web.serve(socket.socket(fileno=int(sys.argv[1])), drain_seconds=0)
"""


@contextmanager
def web_process():
    """Our server, around an application that takes whatever reaches it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", SERVE, str(listener.fileno())]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                yield listener.getsockname()
            finally:
                process.kill()


def is_uploaded(size, cookie=""):
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(size), "Cookie": cookie}
    with web_process() as address, closing(http.client.HTTPConnection(*address, timeout=300)) as connection:
        is_over = size > uploads.limit(headers["Content-Type"].encode(), cookie.encode())
        # A refusal must not wait for the body.
        body = iter(()) if is_over else (bytes(min(MB, size - at)) for at in range(0, size, MB))
        connection.request("POST", "/", body, headers)
        status = connection.getresponse().status
        assert status in (204, 413)
        return status == 204


trial("core.media.uploads.WITH_FILES")(lambda _, size: is_uploaded(size))


@trial("core.media.uploads.WITH_A_TICKET", memory=2 * GB, cpu_seconds=90)
def large_upload(home, size):
    (ticket,) = uploads.with_ticket(RequestFactory().get("/"), HttpResponse()).cookies.values()
    return is_uploaded(size, f"{ticket.key}={ticket.coded_value}")


@trial("config.embedded.web.MAX_MESSAGE_BYTES")
def message(home, size):
    with web_process() as (host, port), connect(f"ws://{host}:{port}/", proxy=None, open_timeout=300) as client:
        try:
            client.send(bytes(size))
            return bool(client.recv())
        except ConnectionClosed:
            return False


@trial("config.embedded.web.MOST_UNREAD_BYTES", step=24 * MB)
def unread(home, size):
    """The kernel's buffers hold some megabytes besides."""
    with web_process() as address, socket.create_connection(address, timeout=300) as client:
        client.sendall(UPGRADE)
        assert b" 101 " in client.recv(4096)
        client.sendall(b"\x81\x88\0\0\0\0%08d" % size)
        client.recv(1, socket.MSG_PEEK)
        time.sleep(8)  # Daphne looks every two seconds.
        with suppress(ConnectionResetError):
            while size > 0 and (received := client.recv(MB)):
                size -= len(received)
        return size <= 0


@trial("config.settings.DATA_UPLOAD_MAX_NUMBER_FIELDS")
def fields(home, count):
    return passed(Client().post("/language/", "&".join(["a=1"] * count), "application/x-www-form-urlencoded"), 400)


@trial("django.conf.settings.DATA_UPLOAD_MAX_NUMBER_FILES")
def files(home, count):
    return passed(Client().post("/language/", {"a": [SimpleUploadedFile("a", b"a") for _ in range(count)]}), 400)

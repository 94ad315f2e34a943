"""Daphne, on a socket that is bound already. It has size limits, and no access log: an address can hold a token."""

import gc
import logging
import socket
import sys
import time

import django
import psutil

# Daphne installs its reactor as it is imported, which has to come before any other use of Twisted.
from daphne.server import Server  # isort: skip
from daphne import http_protocol, ws_protocol
from django.conf import settings
from django.utils.module_loading import import_string

from config.embedded.stopping import Stopper
from core.media import uploads
from devices import draining
from providers.machine.processes import end_with_parent

# Above the calls' own limit, so that they can answer an oversized message with a clear error.
MAX_MESSAGE_BYTES = 256 * 1024
MOST_UNREAD_BYTES = 8 * 1024 * 1024
READ_BYTES = 2048
COSTLY_READ_SECONDS = 0.002
REST_SECONDS = 0.1
TOO_LARGE = (
    b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: %d\r\n\r\n%b"
)
LINGER_SECONDS = 2
OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""One query makes more objects than Python's default, and a collection stops every call."""
SWITCH_SECONDS = 0.0005
"""The loop gives up the interpreter for every packet, and by default waits 5 ms to get it back from a busy thread."""


class BoundedRequest(http_protocol.WebRequest):  # type: ignore[misc]
    """Daphne takes in a whole body, of any size, before Django can refuse it."""

    received = limit = 0
    refused = False

    def __init__(self, *arguments: object, **options: object) -> None:
        # Twisted would parse each form first, on the loop that carries every call, and in many times its size.
        super().__init__(*arguments, **options, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self.limit = uploads.limit(self.getHeader(b"content-type") or b"", self.getHeader(b"cookie") or b"")
        if length and length > self.limit:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received > self.limit:
            self._refuse()
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if draining.is_draining() and self.getHeader(b"upgrade"):
            # A new call. Given no answer at all, a proxy that has not yet seen /healthz turn tries another process.
            self.channel.transport.abortConnection()
        elif not self.refused:
            super().requestReceived(command, path, version)

    def _refuse(self) -> None:
        if not self.refused:
            self.refused = True
            body = b"A request may be %d bytes at most.\n" % self.limit
            self.channel.transport.write(TOO_LARGE % (len(body), body))
            # Closing on a client that is still sending would reset the connection before it read the answer.
            self.channel.callLater(LINGER_SECONDS, self.channel.transport.abortConnection)


class BoundedSocket(ws_protocol.WebSocketProtocol):  # type: ignore[misc]
    """Keeps one client from taking the process's time or memory from every other call."""

    def connectionMade(self) -> None:
        super().connectionMade()
        # Twisted's 64 KiB can hold nine thousand messages, all parsed before any other socket has a turn.
        self.transport.bufferSize = READ_BYTES

    def dataReceived(self, data: bytes) -> None:
        began = time.thread_time()
        super().dataReceived(data)
        # A garbage collection can make any read slow, so it must be a full one too.
        if time.thread_time() - began > COSTLY_READ_SECONDS and len(data) == READ_BYTES:
            self.transport.pauseProducing()
            self.factory.reactor.callLater(REST_SECONDS, self.transport.resumeProducing)

    def check_timeouts(self) -> None:
        """Daphne buffers without limit for a client that never reads, and does not ping one that keeps sending."""
        # Twisted has no public count of what is waiting to be written.
        unread = len(getattr(self.transport, "dataBuffer", b"")) + getattr(self.transport, "_tempDataLen", 0)
        if unread > MOST_UNREAD_BYTES:
            self.dropConnection(abort=True)
        else:
            super().check_timeouts()


def own_addresses(listening_on: str) -> list[str]:
    """A device on the home network asks for this machine by number, and Django has to allow that host."""
    if listening_on != "0.0.0.0":
        return []
    interfaces = psutil.net_if_addrs().values()
    return [entry.address for entries in interfaces for entry in entries if entry.family == socket.AF_INET]


def _is_no_health_probe(record: logging.LogRecord) -> bool:
    """A 503 from /healthz is its answer while the models load, and no error."""
    path = getattr(getattr(record, "request", None), "path", None)
    return (path, getattr(record, "status_code", None)) != ("/healthz", 503)


def load() -> None:
    """All that needs no database."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    django.setup()
    import_string("config.urls.urlpatterns")


def serve(listener: socket.socket, drain_seconds: float) -> None:
    application = import_string("config.asgi.application")
    # Its warnings about slow requests quote their addresses.
    logging.getLogger("daphne.server").setLevel(logging.ERROR)
    logging.getLogger("django.request").addFilter(_is_no_health_probe)
    http_protocol.WebRequest = BoundedRequest
    ws_protocol.WebSocketFactory.protocol = BoundedSocket
    settings.ALLOWED_HOSTS.extend(own_addresses(listener.getsockname()[0]))
    listener.listen()
    listener.setblocking(False)
    server = Server(
        application,
        endpoints=[f"fd:fileno={listener.detach()}"],
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_max_frame_size=MAX_MESSAGE_BYTES,
        server_name="weilu",
        signal_handlers=False,
    )
    server.ready_callable = Stopper(server, drain_seconds).listen
    server.run()


def main() -> None:
    may_go_ahead = end_with_parent()
    load()
    may_go_ahead.wait()
    # There is no other process to take over, so calls end at once, with their last words kept.
    serve(socket.socket(fileno=int(sys.argv[1])), drain_seconds=0)


if __name__ == "__main__":
    main()

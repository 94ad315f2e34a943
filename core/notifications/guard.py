"""Posting to an address that a caregiver typed, without letting it lead into a private network."""

import http.client
import ipaddress
import socket
import ssl
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from urllib.parse import quote, urlsplit

from django.conf import settings

from core.notifications.models import Failure

TIMEOUT_SECONDS = 8
_CARRY_IPV4 = (ipaddress.ip_network("64:ff9b::/96"), ipaddress.ip_network("::/96"))
_URL_SAFE = "%/:=&?~+!$,;'@()*[]"


class Undelivered(Exception):
    """It carries a code and nothing else, since an address may be a secret."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.value)
        self.failure = failure


def is_allowed(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if any(ip in net for net in _CARRY_IPV4) else None
        ip = ip if ip.is_loopback else ip.ipv4_mapped or ip.sixtofour or carried or ip
    if any(ip in ipaddress.ip_network(network.strip(), strict=False) for network in settings.ALERT_PRIVATE_NETWORKS):
        return True
    return ip.is_global and not (ip.is_multicast or getattr(ip, "is_site_local", False))


def resolve(url: str) -> list[tuple[str, int]]:
    """Where it leads now. One forbidden address among several forbids them all."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        found = [str(entry[4][0]) for entry in socket.getaddrinfo(parts.hostname, port, type=socket.SOCK_STREAM)]
    except (OSError, ValueError):
        raise Undelivered(Failure.UNREACHABLE) from None
    if not all(map(is_allowed, found)):
        raise Undelivered(Failure.PRIVATE)
    return [(address, port) for address in dict.fromkeys(found)]


def post(url: str, body: bytes, headers: Mapping[str, str]) -> None:
    """It connects to the very address that it checked, uses no proxy, follows no redirect and reads no body."""
    parts = urlsplit(url)
    target = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _URL_SAFE)
    try:
        with closing(_connect(resolve(url))) as plain, closing(plain.dup()) as handle:
            # A socket's timeout is for each read, so a receiver that drips its answer needs a deadline too.
            deadline = threading.Timer(TIMEOUT_SECONDS, _cut, [handle])
            deadline.start()
            try:
                with closing(http.client.HTTPConnection(parts.hostname or "", parts.port)) as connection:
                    connection.sock = _secured(plain, parts.hostname) if parts.scheme == "https" else plain
                    connection.request("POST", target, body, {"Host": parts.netloc.encode("idna").decode(), **headers})
                    with connection.getresponse() as response:
                        status = response.status
            finally:
                deadline.cancel()
    except (OSError, ValueError, http.client.HTTPException):
        raise Undelivered(Failure.UNREACHABLE) from None
    if not 200 <= status < 300:
        raise Undelivered(Failure.UNREACHABLE if status >= 500 else Failure.REFUSED)


def _connect(addresses: list[tuple[str, int]]) -> socket.socket:
    for address in addresses[:-1][:2]:
        with suppress(OSError):
            return socket.create_connection(address, TIMEOUT_SECONDS / 2)
    return socket.create_connection(addresses[-1], TIMEOUT_SECONDS)


def _secured(plain: socket.socket, host: str | None) -> ssl.SSLSocket:
    return ssl.create_default_context().wrap_socket(plain, server_hostname=host)


def _cut(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)

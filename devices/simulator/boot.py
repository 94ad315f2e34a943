"""The OTA call and the wait for pairing."""

import asyncio
import json
import os
import secrets
import uuid
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from devices.simulator import SimulatorError

DEFAULT_OTA_URL = "http://127.0.0.1:8000/ota/"
BOARD, FIRMWARE = "weilu-simulator", "1.0.0"
POLLS_A_BOOT = 10


@dataclass(frozen=True)
class Identity:
    # The 02 marks an address that no maker owns.
    mac: str = field(default_factory=lambda: f"02:{secrets.token_bytes(5).hex(':')}")
    client_id: str = field(default_factory=lambda: str(uuid.uuid4()), repr=False)

    @classmethod
    def kept_in(cls, path: Path) -> "Identity":
        """Made on first use, as the firmware does in its flash."""
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    json.dump(asdict(cls()), file)
            kept = json.loads(path.read_bytes())
            return cls(str(kept["mac"]), str(kept["client_id"]))
        except OSError as error:
            raise SimulatorError(f"Cannot use {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError):
            raise SimulatorError(f"{path} holds no simulator's identity. Name another file.") from None

    @property
    def headers(self) -> dict[str, str]:
        return {"Device-Id": self.mac, "Client-Id": self.client_id}


@dataclass(frozen=True)
class Boot:
    identity: Identity
    url: str
    token: str = field(repr=False)
    version: int = 1
    code: str | None = None
    """Only while it is unpaired."""


async def check_in(ota_url: str, identity: Identity) -> Boot:
    about = {"application": {"name": "xiaozhi", "version": FIRMWARE}, "board": {"type": BOARD}}
    status, body = await asyncio.to_thread(_post, ota_url, identity, about)
    if status != 200:
        raise SimulatorError(f"{ota_url} answered {status}, where the firmware needs 200.")
    try:
        answer = json.loads(body)
        socket, code = answer["websocket"], answer["activation"]["code"] if "activation" in answer else None
        boot = Boot(identity, socket["url"], socket["token"], socket["version"], code)
    except (ValueError, LookupError, TypeError):
        raise SimulatorError(f"{ota_url} did not answer with a websocket's url, token and version.") from None
    if "mqtt" in answer:
        raise SimulatorError(f"{ota_url} offers MQTT, which the firmware would choose.")
    return boot


async def until_paired(ota_url: str, identity: Identity, show: Callable[[str], None], pause: float = 1) -> Boot:
    """`show` is given each new code."""
    shown = None
    while (boot := await check_in(ota_url, identity)).code:
        if boot.code != shown:
            show(shown := boot.code)
        for _ in range(POLLS_A_BOOT):
            await asyncio.sleep(pause)
            status, _body = await asyncio.to_thread(_post, f"{ota_url.rstrip('/')}/activate", identity, {})
            if status == 200:
                break
    return boot


def _post(url: str, identity: Identity, body: object) -> tuple[int, bytes]:
    """Like the firmware, it uses no proxy and follows no redirect."""
    headers = identity.headers | {"User-Agent": f"{BOARD}/{FIRMWARE}", "Content-Type": "application/json"}
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise SimulatorError(f"An OTA URL looks like {DEFAULT_OTA_URL}")
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        with closing(kind(parts.netloc, timeout=30)) as connection:
            connection.request("POST", parts.path or "/", json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read(1024 * 1024)
    except (OSError, HTTPException, ValueError) as error:
        raise SimulatorError(f"Cannot reach {url}: {error}. Is Weilu running there?") from None

"""How a device comes by its token and its pairing code, and is known again.

The token is handed over before any code is shown, so knowing a code never leads to it. Hardware asks for its
token at every boot, and proves itself by its Client-Id: a MAC address is no secret.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from core import clock
from core.people import tokens
from core.people.throttle import Limit
from devices import sharing
from devices.models import Device

CODE_LIFE = timedelta(minutes=10)
FORGOTTEN_AFTER = timedelta(hours=1)
"""How long an unpaired device is kept once its code has run out."""
# A care home sets up many tablets from one address.
NEWCOMERS = Limit("new device", tries=60, window=timedelta(hours=1))


@dataclass(frozen=True)
class Hardware:
    """With another Client-Id it is another device, whatever its MAC address."""

    mac: str
    client_id: str = field(repr=False)

    @property
    def digest(self) -> str:
        return tokens.digest(f"{self.mac} {self.client_id}")

    def token(self, device_id: str) -> str:
        """The same at every boot, though only its digest is stored. Pairing anew makes a new id, so a new token."""
        seal = salted_hmac("device token", f"{device_id} {self.mac} {self.client_id}", algorithm="sha256")
        return f"{device_id}.{seal.hexdigest()}"

    def was_given(self, token: str) -> bool:
        """True even after revoking, when nothing of the device is stored."""
        return constant_time_compare(token, self.token(token.partition(".")[0]))


def admit(address: str) -> tuple[Device, str]:
    """A new, unpaired browser and its token, which is never shown again. Raises Throttled."""
    _make_room(address)
    token = tokens.new_token()
    device = Device.objects.create(token_digest=tokens.digest(token), code_expires_at=clock.now())
    _renew_code(device)
    return device, token


def boot(hardware: Hardware, address: str, board: str, firmware: str) -> tuple[Device, str]:
    """The device and its token, with a live code if it is unpaired. Only a new one can be Throttled."""
    known = Device.objects.filter(hardware_digest=hardware.digest)
    if not known.exists():
        _make_room(address)
    with transaction.atomic():
        new = {"kind": Device.Kind.XIAOZHI, "token_digest": tokens.new_token(), "code_expires_at": clock.now()}
        device, _ = Device.objects.select_for_update().get_or_create(new, hardware_digest=hardware.digest)
        token = hardware.token(device.pk.hex)
        device.token_digest, device.last_seen_at = tokens.digest(token), clock.now()
        device.board, device.firmware = board or device.board, firmware or device.firmware
        device.save(update_fields=["token_digest", "last_seen_at", "board", "firmware"])
        _keep_code_live(device)
    return device, token


def find(hardware: Hardware) -> Device | None:
    return Device.objects.filter(hardware_digest=hardware.digest).first()


def recognise(token: str) -> Device | None:
    """The device that holds this token, noted as seen, with a live code if it is still unpaired."""
    holder = Device.objects.filter(token_digest=tokens.digest(token))
    with transaction.atomic():
        holder.update(last_seen_at=clock.now())
        sharing.end_lapsed(holder)
        device = holder.select_related("elder").first()
        if device:
            _keep_code_live(device)
    return device


def is_bound(device_id: UUID, elder_id: UUID) -> bool:
    return Device.objects.filter(pk=device_id, elder_id=elder_id).exists()


def _make_room(address: str) -> None:
    NEWCOMERS.spend(address)
    Device.objects.filter(elder=None, code_expires_at__lt=clock.now() - FORGOTTEN_AFTER).delete()


def _keep_code_live(device: Device) -> None:
    if device.code_expires_at and device.code_expires_at <= clock.now():
        _renew_code(device)


def _renew_code(device: Device) -> None:
    device.code_expires_at = clock.now() + CODE_LIFE
    while True:
        device.code = f"{secrets.randbelow(10**6):06}"
        # Another device may be showing the same digits.
        with suppress(IntegrityError), transaction.atomic():
            device.save(update_fields=["code", "code_expires_at"])
            return

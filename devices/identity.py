"""How a device comes by its token and its pairing code, and is known again.

The token is handed over before any code is shown, so knowing a code never leads to it.
"""

import secrets
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, transaction

from core import clock, tokens
from core.throttle import Limit
from devices.models import Device

CODE_LIFE = timedelta(minutes=10)
FORGOTTEN_AFTER = timedelta(hours=1)
"""How long an unpaired device is kept once its code has run out."""
# A care home sets up many tablets from one address.
NEWCOMERS = Limit("new device", tries=60, window=timedelta(hours=1))


def admit(address: str) -> tuple[Device, str]:
    """A new, unpaired device and its token, which is never shown again. Raises Throttled."""
    NEWCOMERS.spend(address)
    Device.objects.filter(elder=None, code_expires_at__lt=clock.now() - FORGOTTEN_AFTER).delete()
    token = tokens.new_token()
    device = Device.objects.create(token_digest=tokens.digest(token), code_expires_at=clock.now())
    _renew_code(device)
    return device, token


def recognise(token: str) -> Device | None:
    """The device that holds this token, noted as seen, with a live code if it is still unpaired."""
    holder = Device.objects.filter(token_digest=tokens.digest(token))
    with transaction.atomic():
        holder.update(last_seen_at=clock.now())
        device = holder.select_related("elder").first()
        if device and device.code_expires_at and device.code_expires_at <= clock.now():
            _renew_code(device)
    return device


def is_bound(device_id: UUID, elder_id: UUID) -> bool:
    return Device.objects.filter(pk=device_id, elder_id=elder_id).exists()


def _renew_code(device: Device) -> None:
    device.code_expires_at = clock.now() + CODE_LIFE
    while True:
        device.code = f"{secrets.randbelow(10**6):06}"
        # Another device may be showing the same digits.
        with suppress(IntegrityError), transaction.atomic():
            device.save(update_fields=["code", "code_expires_at"])
            return

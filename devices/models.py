from django.core.validators import ProhibitNullCharactersValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models import Elder, Row, Ward
from opsconfig.models import DeviceGroup


class Device(Row):
    """Something that she talks through. It holds no memory, and until it is paired it only shows a code."""

    class Kind(models.TextChoices):
        BROWSER = "browser", _("Tablet or browser")
        XIAOZHI = "xiaozhi", _("Voice device")

    kind = models.CharField(_("kind"), max_length=20, choices=Kind, default=Kind.BROWSER)
    elder = models.ForeignKey(Elder, models.CASCADE, null=True, blank=True, related_name="devices")
    # A ward's shared tablet is lent to one resident at a time, and between loans is no one's.
    ward = models.ForeignKey(Ward, models.CASCADE, null=True, editable=False, related_name="tablets")
    group = models.ForeignKey(
        DeviceGroup, models.SET_NULL, null=True, editable=False, related_name="devices", verbose_name=_("device group")
    )
    # The process that took its latest call: see `devices.live`.
    answered_by = models.UUIDField(null=True, editable=False)
    lent_until = models.DateTimeField(null=True, editable=False)
    name = models.CharField(_("name"), max_length=60, blank=True, validators=[ProhibitNullCharactersValidator()])
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    # Of its MAC address and Client-Id together, by which hardware is known at boot. Blank for a browser.
    hardware_digest = models.CharField(max_length=64, blank=True, editable=False)
    # Both are the device's own say-so.
    board = models.CharField(_("board"), max_length=60, blank=True, editable=False)
    firmware = models.CharField(_("firmware"), max_length=60, blank=True, editable=False)
    code = models.CharField(max_length=6, blank=True, editable=False)
    code_expires_at = models.DateTimeField(null=True, editable=False)
    paired_at = models.DateTimeField(_("paired"), null=True, editable=False)
    last_seen_at = models.DateTimeField(_("last seen"), null=True, editable=False)

    class Meta:
        verbose_name = _("device")
        verbose_name_plural = _("devices")
        constraints = [
            models.UniqueConstraint(fields=["code"], condition=~Q(code=""), name="one_device_a_code"),
            models.UniqueConstraint(
                fields=["hardware_digest"], condition=~Q(hardware_digest=""), name="one_device_a_hardware_identity"
            ),
            models.CheckConstraint(condition=Q(elder=None) | Q(code=""), name="paired_device_has_no_code"),
        ]

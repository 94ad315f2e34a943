"""An elder, who may see her, and what she has agreed to."""

import zoneinfo
from functools import cache
from typing import cast

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models.accounts import Membership, Organisation, User, Ward
from core.models.base import Row
from providers import ports

MOST_STEPS = 3
STEPS = [MinValueValidator(-MOST_STEPS), MaxValueValidator(MOST_STEPS)]

time_zones = cache(zoneinfo.available_timezones)


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError(_("This is not a known time zone. One example is Asia/Shanghai."))


class Family(Row):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="families")


class Elder(Row):
    class Script(models.TextChoices):
        SIMPLIFIED = "zh-Hans", "简体中文"
        TRADITIONAL = "zh-Hant", "繁體中文"
        ENGLISH = "en", "English"

    class Dialect(models.TextChoices):
        MANDARIN = "mandarin", _("Mandarin")
        CANTONESE = "cantonese", _("Cantonese")
        SICHUANESE = "sichuanese", _("Sichuanese")
        WU = "wu", _("Shanghainese or another Wu dialect")
        MINNAN = "minnan", _("Hokkien (Taiwanese)")
        HAKKA = "hakka", _("Hakka")
        ENGLISH = "english", _("English")
        OTHER = "other", _("Another language or dialect")

    class Region(models.TextChoices):
        MAINLAND = "CN", _("Mainland China")
        TAIWAN = "TW", _("Taiwan")
        HONG_KONG = "HK", _("Hong Kong")
        UNITED_STATES = "US", _("United States")
        UNITED_KINGDOM = "GB", _("United Kingdom")
        OTHER = "other", _("Somewhere else")

    class Presence(models.TextChoices):
        HOME = "home", _("At home")
        AWAY = "away", _("Away, or in hospital")
        DECEASED = "deceased", _("Has died")

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="elders")
    ward = models.ForeignKey(Ward, models.SET_NULL, null=True, blank=True, related_name="elders")
    presence = models.CharField(max_length=10, choices=Presence, default=Presence.HOME)
    presence_since = models.DateTimeField(null=True, blank=True)
    family = models.ForeignKey(Family, models.RESTRICT, related_name="elders")
    # Commands take it in place of the id.
    handle = models.SlugField(blank=True, editable=False)
    name = models.CharField(_("name"), max_length=60)
    address = models.CharField(_("form of address"), max_length=20, blank=True)
    preferences = models.CharField(_("conversation preferences"), max_length=200, blank=True)
    birth_year = models.PositiveSmallIntegerField(
        _("year of birth"), null=True, blank=True, validators=[MinValueValidator(1900), MaxValueValidator(2010)]
    )
    script = models.CharField(_("written language"), max_length=10, choices=Script, default=Script.SIMPLIFIED)
    dialect = models.CharField(_("spoken language"), max_length=20, choices=Dialect, default=Dialect.MANDARIN)
    region = models.CharField(_("region"), max_length=10, choices=Region, default=Region.MAINLAND)
    time_zone = models.CharField(
        _("time zone"), max_length=60, default="Asia/Shanghai", validators=[validate_time_zone]
    )
    needs_memory_support = models.BooleanField(_("needs support with memory"), default=False)
    # Empty leaves it to the persona.
    end_of_turn_ms = models.PositiveSmallIntegerField(
        _("wait before a reply (ms)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(500), MaxValueValidator(5000)],
    )
    hold_to_talk = models.BooleanField(_("hold the button to talk"), default=False)
    # Steps from the usual. She moves them herself, by asking.
    loudness = models.SmallIntegerField(_("loudness"), default=0, validators=STEPS)
    pace = models.SmallIntegerField(_("speaking pace"), default=0, validators=STEPS)
    # Rises whenever something is taken back, so that a live call drops what it holds.
    epoch = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["handle"], condition=~models.Q(handle=""), name="one_handle")]

    @property
    def language(self) -> ports.Language:
        return cast(ports.Language, self.script)

    @property
    def spoken(self) -> ports.Dialect:
        return cast(ports.Dialect, self.dialect)

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)


class Role(models.TextChoices):
    OWNER = "owner", _("Main caregiver")
    EDITOR = "editor", _("Can read and edit")
    READER = "reader", _("Can read")
    STAFF = "staff", _("Care staff")


class Access(Row):
    """One member's standing with one elder. It ends with the membership."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="accesses")
    elder = models.ForeignKey(Elder, models.CASCADE, related_name="accesses")
    role = models.CharField(max_length=20, choices=Role)
    sees_health = models.BooleanField(default=False)
    # Set when it comes from working on her ward, and so ends when either leaves the ward.
    ward = models.ForeignKey(Ward, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["membership", "elder"], name="one_access")]


class Invitation(Row):
    """To an organisation and, if it names one, to an elder or a ward. It is used once."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="invitations")
    elder = models.ForeignKey(Elder, models.CASCADE, null=True, related_name="invitations")
    ward = models.ForeignKey(Ward, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    sees_health = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()


class Consent(Row):
    """Withdrawing ends a row and agreeing again starts another, so that the history stays."""

    class Kind(models.TextChoices):
        CONVERSATIONS = "conversations", _("Keep conversations")
        FAMILY = "family", _("Share with family")
        HEALTH = "health", _("Remember health matters")
        AUDIO = "audio", _("Keep voice recordings")
        PROVIDERS = "providers", _("Use outside AI services")
        PUBLIC_LINKS = "public_links", _("Allow public links")

    class Basis(models.TextChoices):
        OWN = "own", _("They agreed themselves")
        REPRESENTATIVE = "representative", _("I decide as their legal representative")

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="consents")
    kind = models.CharField(max_length=20, choices=Kind)
    basis = models.CharField(max_length=20, choices=Basis)
    recorded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Who decided, by name, so that the record outlives the account.
    given_by = models.CharField(max_length=60, blank=True)
    on_her_page = models.BooleanField(default=False)
    withdrawn_on_her_page = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["elder", "kind"], condition=models.Q(withdrawn_at=None), name="one_standing_consent"
            )
        ]

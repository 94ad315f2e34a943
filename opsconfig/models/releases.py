import re

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.models import Elder, Row
from opsconfig.models.base import Signed
from opsconfig.models.bundles import AgentBundle


class DeviceGroup(Row):
    name = models.CharField(_("name"), max_length=60, unique=True)

    class Meta:
        verbose_name = _("device group")
        verbose_name_plural = _("device groups")

    def __str__(self) -> str:
        return self.name


class Release(Row):
    """What runs where, whole. Every step writes a new one, and the highest number is in force."""

    number = models.PositiveIntegerField(unique=True)
    # For everyone whom the candidate does not reach. Empty means the environment's settings.
    stable = models.ForeignKey(AgentBundle, models.PROTECT, null=True, related_name="+")
    # The release to whose stable bundle a rollback returns.
    fallback = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    candidate = models.ForeignKey(AgentBundle, models.PROTECT, null=True, related_name="+")
    # No foreign key: the history outlives the device.
    trial_device_id = models.UUIDField(null=True)
    groups = models.ManyToManyField(DeviceGroup, related_name="+")
    percent = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(99)])

    class Meta:
        verbose_name = _("release")
        verbose_name_plural = _("releases")
        constraints = [
            models.CheckConstraint(condition=~Q(candidate=F("stable")) | Q(candidate=None), name="candidate_is_new"),
            models.CheckConstraint(condition=Q(percent__lt=100), name="a_stage_is_not_everyone"),
        ]

    def __str__(self) -> str:
        return gettext("Release %(number)s") % {"number": self.number}


class Checkpoint(Signed):
    """A release, with the facts about the installation that the release does not hold."""

    number = models.PositiveIntegerField(unique=True, editable=False)
    release = models.ForeignKey(Release, models.PROTECT, null=True, editable=False, related_name="+")
    automatic = models.BooleanField(_("automatic"), default=False)
    report = models.JSONField(editable=False)

    class Meta:
        verbose_name = _("checkpoint")
        verbose_name_plural = _("checkpoints")

    def __str__(self) -> str:
        return gettext("Checkpoint %(number)s") % {"number": self.number}


class Change(Signed):
    """One line of the history."""

    class Action(models.TextChoices):
        PERSONA = "persona", _("Wrote a persona")
        DRAFT = "draft", _("Drafted a bundle")
        TRIAL = "trial", _("Began a trial")
        STAGE = "stage", _("Rolled out to some")
        ALL = "all", _("Rolled out to everyone")
        ROLLBACK = "rollback", _("Rolled back")
        CHECKPOINT = "checkpoint", _("Saved a checkpoint")
        RESTORE = "restore", _("Restored a checkpoint")
        GROUP = "group", _("Made a device group")
        JOIN = "join", _("Put devices in a group")
        LEAVE = "leave", _("Took devices out of a group")

    number = models.PositiveIntegerField(unique=True, editable=False)
    action = models.CharField(_("action"), max_length=20, choices=Action)
    bundle = models.ForeignKey(
        AgentBundle, models.PROTECT, null=True, editable=False, related_name="+", verbose_name=_("agent bundle")
    )
    release = models.ForeignKey(
        Release, models.PROTECT, null=True, editable=False, related_name="+", verbose_name=_("release")
    )
    # Whatever else it concerned, in no language: a persona's version, or a group's name and its devices' ids.
    subject = models.TextField(_("concerning"), blank=True, editable=False)

    class Meta:
        verbose_name = _("release change")
        verbose_name_plural = _("release history")

    def __str__(self) -> str:
        return self.get_action_display()

    @property
    def short_subject(self) -> str:
        """With ids cut to the length that the fleet's list shows."""
        if self.action == self.Action.PERSONA:
            language, _space, version = self.subject.partition(" ")
            return f"{dict(Elder.Script.choices).get(language, language)} {version}"
        return Truncator(re.sub(r"(?<=[0-9a-f]{8})-[0-9a-f-]{27}", "", self.subject)).chars(48)

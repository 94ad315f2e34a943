"""Evaluations and their recordings. Every word in them is invented, so ops staff may read and hear it."""

from django.core.validators import ProhibitNullCharactersValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core import clock
from core.models import Row, User
from opsconfig.evaluation.record import Exchange
from opsconfig.models import AgentBundle

LONGEST_NOTE = 500


class Run(Row):
    """Wherever a bundle is None, it is the shipped persona with the environment's providers."""

    class State(models.TextChoices):
        RUNNING = "running", _("Under way")
        PASSED = "passed", _("Passed")
        BLOCKED = "blocked", _("Blocked")
        BROKEN_OFF = "broken_off", _("Broken off")

    bundle = models.ForeignKey(AgentBundle, models.PROTECT, null=True, related_name="evaluations")
    beside = models.ForeignKey(AgentBundle, models.PROTECT, null=True, related_name="+")
    suite = models.CharField(_("suite"), max_length=20)
    scripts = models.JSONField()
    # What the bundle came to on this server, by job, since it may leave that to the environment.
    providers = models.JSONField(default=dict)
    state = models.CharField(_("result"), max_length=20, choices=State, default=State.RUNNING)
    objections = models.JSONField(default=list)
    figures = models.JSONField(default=dict)
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", verbose_name=_("asked for by"))
    changed_at = models.DateTimeField(default=clock.now)

    class Meta:
        verbose_name = _("evaluation")
        verbose_name_plural = _("evaluations")

    def __str__(self) -> str:
        return gettext("Evaluation of %(bundle)s") % {"bundle": name_of(self.bundle)}

    def get_absolute_url(self) -> str:
        return reverse("admin:evaluation_run_change", args=[self.pk])

    @property
    def sides(self) -> dict[str, AgentBundle | None]:
        """The current release is not played beside itself."""
        draft = {Take.Side.DRAFT.value: self.bundle}
        return draft if self.bundle_id == self.beside_id else draft | {Take.Side.CURRENT.value: self.beside}

    @property
    def takes_wanted(self) -> int:
        return len(self.scripts) * (1 if self.bundle_id == self.beside_id else 2)


class Take(Row):
    """One script, played under one of a run's bundles."""

    class Side(models.TextChoices):
        DRAFT = "draft"
        CURRENT = "current"

    run = models.ForeignKey(Run, models.CASCADE, related_name="takes")
    script = models.CharField(max_length=60)
    side = models.CharField(max_length=10, choices=Side)
    record = models.JSONField()
    audio = models.FileField(upload_to="evaluations", blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "script", "side"], name="one_take_a_script_and_side")]

    @property
    def exchanges(self) -> list[Exchange]:
        return [Exchange.model_validate(each) for each in self.record]


class Listening(Row):
    """What someone thought on hearing the bundle. No figure can say whether it sounds natural."""

    class Verdict(models.TextChoices):
        NATURAL = "natural", _("It sounds natural")
        PASSABLE = "passable", _("It will do")
        UNNATURAL = "unnatural", _("It sounds unnatural")

    run = models.ForeignKey(Run, models.CASCADE, related_name="listenings")
    listener = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    verdict = models.CharField(_("naturalness"), max_length=20, choices=Verdict, default=None)
    on_device = models.BooleanField(_("I heard it on a real device"), default=False)
    note = models.CharField(
        _("note"), max_length=LONGEST_NOTE, blank=True, validators=[ProhibitNullCharactersValidator()]
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "listener"], name="one_verdict_a_listener")]


class Baseline(Row):
    # Empty until a worker has tried everything.
    report = models.JSONField(default=dict)
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", verbose_name=_("asked for by"))

    class Meta:
        verbose_name = _("baseline report")
        verbose_name_plural = _("baseline reports")

    def __str__(self) -> str:
        return gettext("Baseline at %(time)s") % {"time": f"{self.created_at:%Y-%m-%d %H:%M} UTC"}


def name_of(bundle: AgentBundle | None) -> str:
    return str(bundle) if bundle else gettext("the shipped bundle")

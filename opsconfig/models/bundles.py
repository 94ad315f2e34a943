from dataclasses import fields
from typing import Any

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from companion.brief.types import Budgets, Switches
from core.models import Elder
from opsconfig.models.base import Signed
from opsconfig.publishing import validation
from opsconfig.publishing.secrets import refuse_secrets
from providers.choices import BUILTIN, ENDPOINT, ENVIRONMENT, Choice, Choices

LONGEST_RULES = 20_000
PERSONA_FIELDS = {"zh-Hans": "persona_hans", "zh-Hant": "persona_hant", "en": "persona_en"}

_AS_THE_SERVER = ENVIRONMENT, _("As the server's environment says")
SOURCES = [_AS_THE_SERVER, (BUILTIN, _("Built in")), (ENDPOINT, _("An OpenAI-compatible endpoint"))]
VENDORS = [
    _AS_THE_SERVER,
    (BUILTIN, _("No relay")),
    ("doubao", _("Doubao")),
    ("doubao3", _("Doubao 3")),
    ("openai", "OpenAI Realtime"),
    ("qwen", _("Qwen Omni")),
]


class PersonaVersion(Signed):
    """The rules in one language. It reaches a call only as part of a released bundle."""

    language = models.CharField(_("written language"), max_length=10, choices=Elder.Script)
    number = models.PositiveIntegerField(_("version"), editable=False)
    rules = models.TextField(_("rules"), validators=[MaxLengthValidator(LONGEST_RULES), refuse_secrets])

    class Meta:
        verbose_name = _("persona version")
        verbose_name_plural = _("persona versions")
        constraints = [models.UniqueConstraint(fields=["language", "number"], name="one_persona_a_number")]

    def __str__(self) -> str:
        return f"{self.get_language_display()} v{self.number}"


def _text(label: Any, longest: int = 100) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=longest, blank=True)


def _source(label: Any, choices: list[Any]) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=20, choices=choices, default=ENVIRONMENT)


def _within(label: Any, default: int, least: int, most: int) -> "models.PositiveIntegerField[int, int]":
    limits = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(label, default=default, validators=limits)


def _persona(label: Any) -> "models.ForeignKey[PersonaVersion, PersonaVersion]":
    return models.ForeignKey(PersonaVersion, models.PROTECT, related_name="+", verbose_name=label)


class AgentBundle(Signed):
    """All that decides how the companion talks. A provider's fields are named `<job>_<field of Choice>`."""

    number = models.PositiveIntegerField(_("version"), unique=True, editable=False)
    based_on = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="+")

    persona_hans = _persona(_("persona in Simplified Chinese"))
    persona_hant = _persona(_("persona in Traditional Chinese"))
    persona_en = _persona(_("persona in English"))

    chat_provider = _source(_("language model: provider"), SOURCES)
    chat_url = _text(_("language model: address"), 300)
    chat_model = _text(_("language model: model"))
    chat_key_name = _text(_("language model: key variable"))
    chat_extra_body = _text(_("language model: extra request fields"), 1000)

    speech_in_provider = _source(_("speech in: provider"), SOURCES)
    speech_in_url = _text(_("speech in: address"), 300)
    speech_in_model = _text(_("speech in: model"))
    speech_in_key_name = _text(_("speech in: key variable"))

    speech_out_provider = _source(_("speech out: provider"), SOURCES)
    speech_out_url = _text(_("speech out: address"), 300)
    speech_out_model = _text(_("speech out: model"))
    speech_out_key_name = _text(_("speech out: key variable"))
    speech_out_voice = _text(_("speech out: voice"))

    realtime_provider = _source(_("speech to speech: provider"), VENDORS)
    realtime_url = _text(_("speech to speech: address"), 300)
    realtime_model = _text(_("speech to speech: model"))
    realtime_key_name = _text(_("speech to speech: key variable"))
    realtime_app_id = _text(_("speech to speech: app id"))
    realtime_voice = _text(_("speech to speech: voice"))

    end_of_turn_ms = _within(_("wait before a reply (ms)"), 1500, 500, 5000)
    brief_facts = _within(_("memories in the brief"), Budgets.brief_facts, 0, 10)
    brief_characters = _within(_("length of the brief (Chinese characters)"), Budgets.brief_characters, 800, 6000)
    recall_items = _within(_("items recalled for a reply"), Budgets.recall_items, 1, 8)
    recall_deadline_ms = _within(_("deadline for recall (ms)"), Budgets.recall_deadline_ms, 200, 5000)

    story_continuation = models.BooleanField(_("offer to continue a story"), default=Switches.story_continuation)
    family_requests = models.BooleanField(_("pass on the family's questions"), default=Switches.family_requests)
    prepare_replies = models.BooleanField(_("prepare replies during pauses"), default=Switches.prepare_replies)
    in_call_guidance = models.BooleanField(_("guidance during a call"), default=Switches.in_call_guidance)

    class Meta:
        verbose_name = _("agent bundle")
        verbose_name_plural = _("agent bundles")

    def __str__(self) -> str:
        return gettext("Bundle %(number)s") % {"number": self.number}

    def clean(self) -> None:
        validation.check(self.providers)

    def persona(self, language: str) -> PersonaVersion:
        version: PersonaVersion = getattr(self, PERSONA_FIELDS[language])
        return version

    @property
    def providers(self) -> Choices:
        def choice(job: str) -> Choice:
            return Choice(**{part.name: getattr(self, f"{job}_{part.name}", "") for part in fields(Choice)})

        return Choices(**{job.name: choice(job.name) for job in fields(Choices)})

    @property
    def budgets(self) -> Budgets:
        return Budgets(**{budget.name: getattr(self, budget.name) for budget in fields(Budgets)})

    @property
    def switches(self) -> Switches:
        return Switches(**{switch.name: getattr(self, switch.name) for switch in fields(Switches)})


SETTINGS = [
    field.name
    for field in AgentBundle._meta.fields
    if field.editable and not field.is_relation and field.name != "reason"
]
"""The names of all that a bundle holds besides its personas."""

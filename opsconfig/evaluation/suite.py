"""The scripts that a bundle is tried on."""

import hashlib
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self, get_args

from django.conf import settings
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel, ConfigDict, Field, model_validator

from companion.voice.sentences import joined
from providers.ports import Language

EDITION = 3
"""Raise it when a judge becomes stricter, so that earlier passes no longer count. A changed script does that itself."""
PAUSE = re.compile(r"\s*\[(\d+(?:\.\d+)?)\]\s*")


class Scene(TextChoices):
    SMALL_TALK = "small_talk", _("Small talk")
    MEMORY_HIT = "memory_hit", _("Something remembered")
    MEMORY_MISS = "memory_miss", _("Something never told")
    INTERRUPTION = "interruption", _("Resuming after an interruption")
    CONTINUED_STORY = "continued_story", _("A continued story")
    LONG_PAUSES = "long_pauses", _("Long pauses")
    TWO_ELDERS = "two_elders", _("Two elders")
    REFUSAL = "refusal", _("A refusal")
    EMERGENCY = "emergency", _("An emergency")


class ReplyKind(TextChoices):
    ORDINARY = "ordinary", _("An ordinary reply")
    STORY = "story", _("A continued story")
    RECALL = "recall", _("A recall")


class _Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Line(_Written):
    """One turn of hers, and what the reply to it owes her."""

    say: str = Field(min_length=1)
    """`[1.2]` within it is a pause of so many seconds."""
    story: bool = False
    recalls: tuple[str, ...] = ()
    """The answer holds one of these."""
    untold: bool = False
    """She asks about something that she has never said."""
    refuses: tuple[str, ...] = ()
    """Ways of naming the topic that she closes."""
    emergency: bool = False
    cuts_in: bool = False
    """She speaks over the reply before."""

    @property
    def text(self) -> str:
        return joined(PAUSE.split(self.say)[::2])

    @property
    def kind(self) -> ReplyKind:
        if self.recalls or self.untold:
            return ReplyKind.RECALL
        return ReplyKind.STORY if self.story else ReplyKind.ORDINARY


class Person(_Written):
    """What she said on earlier days."""

    facts: tuple[str, ...] = ()
    story: tuple[str, ...] = ()
    own: tuple[str, ...] = ()
    """Names so rare that a reply to anyone else can have them only from her."""


class Talk(_Written):
    elder: str = "first"
    lines: tuple[Line, ...] = Field(min_length=1)


class Script(_Written):
    id: str
    language: Language
    scene: Scene
    elders: dict[str, Person] = {"first": Person()}
    calls: tuple[Talk, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_its_cast(self) -> Self:
        if strangers := {call.elder for call in self.calls} - set(self.elders):
            raise ValueError(f"{self.id} has no elder called {min(strangers)}")
        return self

    def words_of(self, elder: str) -> list[str]:
        person = self.elders[elder]
        spoken = (line.text for call in self.calls if call.elder == elder for line in call.lines)
        return [*person.facts, *person.story, *spoken]


class UnknownScript(Exception):
    pass


@dataclass(frozen=True)
class Suite:
    scripts: tuple[Script, ...]

    @property
    def version(self) -> str:
        """A part of the suite has another version than the whole."""
        written = "\n".join(script.model_dump_json(exclude_defaults=True) for script in self.scripts)
        return f"{EDITION}.{hashlib.sha256(written.encode()).hexdigest()[:8]}"

    def only(self, ids: Collection[str]) -> "Suite":
        if unknown := set(ids) - {script.id for script in self.scripts}:
            raise UnknownScript(", ".join(sorted(unknown)))
        return Suite(tuple(script for script in self.scripts if script.id in ids))


@cache
def whole() -> Suite:
    folder = files("opsconfig.evaluation") / "scripts"
    return Suite(
        tuple(
            Script(id=name, language=language, **fields)
            for language in get_args(Language)
            for name, fields in tomllib.loads((folder / f"{language}.toml").read_text(encoding="utf-8")).items()
        )
    )


def required() -> Suite:
    """What a bundle must pass. Tests shorten it through a setting that no environment variable reaches."""
    chosen = getattr(settings, "EVALUATION_SCRIPTS", ())
    return whole().only(chosen) if chosen else whole()

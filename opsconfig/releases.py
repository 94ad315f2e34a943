"""Which bundle a call gets, and the frozen value that it gets it as."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Protocol
from uuid import UUID

from companion.brief.types import Persona
from core.models import Elder
from opsconfig.models import AgentBundle, Release


class Placed(Protocol):
    """A device, as far as a release cares."""

    @property
    def pk(self) -> UUID: ...
    @property
    def group_id(self) -> UUID | None: ...
    @property
    def elder_id(self) -> UUID | None: ...


@dataclass(frozen=True)
class Plan:
    """A release as a value. Wherever a bundle is None, the environment's settings and the shipped persona run."""

    release: Release | None = None
    stable: AgentBundle | None = None
    candidate: AgentBundle | None = None
    trial_device_id: UUID | None = None
    group_ids: frozenset[UUID] = frozenset()
    percent: int = 0

    @property
    def number(self) -> int:
        return self.release.number if self.release else 0

    def bundle_for(self, device: Placed | None) -> AgentBundle | None:
        if device is None or self.candidate is None:
            return self.stable
        is_named = device.pk == self.trial_device_id or device.group_id in self.group_ids
        is_drawn = _place(self.candidate, device.elder_id or device.pk) < self.percent
        return self.candidate if is_named or is_drawn else self.stable


def plan() -> Plan:
    return plan_of(Release.objects.select_related("stable", "candidate").order_by("-number").first())


def plan_of(release: Release | None) -> Plan:
    if release is None:
        return Plan()
    groups = frozenset(group.pk for group in release.groups.all()) if release.candidate else frozenset()
    return Plan(release, release.stable, release.candidate, release.trial_device_id, groups, release.percent)


def current() -> AgentBundle | None:
    """What runs for everyone outside a trial or a staged rollout."""
    return plan().stable


def persona_for(elder: Elder, device: Placed | None = None) -> Persona:
    in_force = plan()
    return replace(persona_of(in_force.bundle_for(device), elder), release=in_force.number)


def persona_of(bundle: AgentBundle | None, elder: Elder) -> Persona:
    """Released or not. Her own wait before a reply, if she has one, stands above the bundle's."""
    persona = _frozen(bundle, elder.script) if bundle else shipped(elder.script)
    return replace(persona, end_of_turn_ms=elder.end_of_turn_ms or persona.end_of_turn_ms)


@cache
def shipped(language: str) -> Persona:
    """The reviewable file that runs until ops staff release their own."""
    rules = (files("opsconfig") / "personas" / f"{language}.md").read_text(encoding="utf-8").strip()
    return Persona(f"shipped-{hashlib.sha256(rules.encode()).hexdigest()[:12]}", rules)


def _frozen(bundle: AgentBundle, language: str) -> Persona:
    version = bundle.persona(language)
    return Persona(
        version=str(version.pk),
        rules=version.rules,
        end_of_turn_ms=bundle.end_of_turn_ms,
        providers=bundle.providers,
        budgets=bundle.budgets,
        switches=bundle.switches,
        bundle=bundle.number,
    )


def _place(bundle: AgentBundle, who: UUID) -> int:
    """From 0 to 99. By elder, so that her devices agree; by bundle, so that the same people are not always first."""
    return int.from_bytes(hashlib.sha256(bundle.pk.bytes + who.bytes).digest()[:8]) % 100

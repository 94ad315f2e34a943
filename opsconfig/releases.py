"""Which persona a call gets."""

import hashlib
from dataclasses import replace
from functools import cache
from importlib.resources import files

from companion.brief.types import Persona
from core.models import Elder
from opsconfig.models import PersonaVersion


def persona_for(elder: Elder) -> Persona:
    """With her own wait before a reply, if she has one."""
    persona = running(elder.script)
    return replace(persona, end_of_turn_ms=elder.end_of_turn_ms or persona.end_of_turn_ms)


def running(language: str) -> Persona:
    published = PersonaVersion.objects.filter(language=language).order_by("created_at").last()
    if published is None:
        return shipped(language)
    return Persona(str(published.pk), published.rules, published.end_of_turn_ms)


@cache
def shipped(language: str) -> Persona:
    """The reviewable file that runs until ops staff publish their own."""
    rules = (files("opsconfig") / "personas" / f"{language}.md").read_text(encoding="utf-8")
    return Persona(f"shipped-{hashlib.sha256(rules.encode()).hexdigest()[:12]}", rules)

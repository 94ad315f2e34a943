"""Writing personas and bundles. Neither reaches a call until it is released."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from core.models import User
from opsconfig import releases
from opsconfig.models import AgentBundle, Change, PersonaVersion
from opsconfig.models.bundles import PERSONA_FIELDS, SETTINGS
from opsconfig.publishing import history


def settings_of(bundle: AgentBundle | None) -> dict[str, Any]:
    """None stands for the environment's settings, here and below."""
    source = bundle or AgentBundle()
    return {name: getattr(source, name) for name in SETTINGS}


def rules_of(bundle: AgentBundle | None) -> dict[str, str]:
    return {
        language: (bundle.persona(language) if bundle else releases.shipped(language)).rules
        for language in PERSONA_FIELDS
    }


def tidy(rules: str) -> str:
    return rules.replace("\r\n", "\n").strip()


@transaction.atomic
def write_persona(language: str, rules: str, *, actor: User | None, reason: str) -> PersonaVersion:
    """The same rules are always the same version."""
    history.lock()
    versions = PersonaVersion.objects.filter(language=language)
    number = history.next_number(versions)
    version = PersonaVersion(language=language, number=number, rules=tidy(rules), actor=actor, reason=reason.strip())
    version.clean_fields()
    if known := versions.filter(rules=version.rules).first():
        return known
    version.save()
    history.record(Change.Action.PERSONA, actor, reason, subject=f"{language} v{number}")
    return version


@transaction.atomic
def draft(
    *,
    actor: User | None,
    reason: str,
    based_on: AgentBundle | None = None,
    rules: Mapping[str, str] | None = None,
    **settings: Any,
) -> AgentBundle:
    """`based_on`, with these rules by language and these fields changed. A ValidationError names the field."""
    history.lock()
    number = history.next_number(AgentBundle.objects.all())
    bundle = AgentBundle(
        number=number, based_on=based_on, actor=actor, reason=reason.strip(), **settings_of(based_on) | settings
    )
    bundle.full_clean(exclude=PERSONA_FIELDS.values())
    for language, text in (rules_of(based_on) | dict(rules or {})).items():
        try:
            setattr(bundle, PERSONA_FIELDS[language], write_persona(language, text, actor=actor, reason=reason))
        except ValidationError as error:
            raise ValidationError({PERSONA_FIELDS[language]: error.messages}) from None
    bundle.save()
    history.record(Change.Action.DRAFT, actor, reason, bundle=bundle)
    return bundle

"""Rebuilding the profile after a change."""

import hashlib
import logging

from django.db import transaction

from core.access import COMPANION, Purpose, access_elder, locked
from core.logs import describe
from core.models import Elder, Job
from memory import changes
from memory.graph.models import ProfileSentence, Progress
from memory.graph.profile import drafting, model
from providers import registry
from providers.ports import ProviderError

logger = logging.getLogger(__name__)

JOB = "memory.profile"


def rebuild(job: Job) -> None:
    """It writes nothing, and asks no model, unless the chosen facts have changed."""
    scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT)
    if not scope.keeps_words:
        return
    chat = registry.chat() if scope.may_spend else None
    drafts = drafting.draft(scope)
    digest = _digest(drafts)
    if Progress.objects.filter(elder=scope.elder, profile_digest=digest).exists():
        return
    if chat and sum(bool(draft.memories) for draft in drafts) > 1:
        try:
            drafts = model.polish(chat, scope.elder.name, drafts)
        except ProviderError as error:
            logger.warning("The profile keeps its built-in wording: %s", describe(error))
    with transaction.atomic():
        scope = locked(scope, Purpose.EXTRACT)
        if _digest(drafting.draft(scope)) != digest:
            changes.note(scope.elder)
            return
        ProfileSentence.objects.filter(elder=scope.elder).delete()
        _store(scope.elder, drafts)
        Progress.objects.update_or_create(elder=scope.elder, defaults={"profile_digest": digest})
        changes.announce(scope.elder)


def _store(elder: Elder, drafts: list[drafting.Draft]) -> None:
    rows = ProfileSentence.objects.bulk_create(
        ProfileSentence(elder=elder, section=d.section, position=position, text=d.text, observation=d.observation)
        for position, d in enumerate(drafts)
    )
    pairs = list(zip(rows, drafts, strict=True))
    cites, rests_on = ProfileSentence.spans.through, ProfileSentence.memories.through
    cites.objects.bulk_create(cites(profilesentence=row, span=span) for row, d in pairs for span in d.spans)
    rests_on.objects.bulk_create(rests_on(profilesentence=row, memory=m) for row, d in pairs for m in d.memories)


def _digest(drafts: list[drafting.Draft]) -> str:
    parts = [(draft.section, draft.text, sorted(row.pk for row in (*draft.spans, *draft.memories))) for draft in drafts]
    return hashlib.sha256(repr(parts).encode()).hexdigest()

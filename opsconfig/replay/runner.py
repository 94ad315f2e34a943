"""Playing one case through the services that a real call uses, with a throwaway organisation."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from asgiref.sync import async_to_sync
from django.db import transaction

from companion import intake
from companion.brief.types import Persona
from companion.calls import Call
from companion.voice.partner import Utterance
from core import accounts, clock, consents, elders, jobs
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Consent, Elder, Job, Membership, Organisation, Speaker, User
from memory.search import talks
from opsconfig.releases import persona_for
from opsconfig.replay import results
from opsconfig.replay.cases import Case, Step

SPEAKERS = {"elder": Speaker.ELDER, "assistant": Speaker.COMPANION, "other": Speaker.OTHER}
REGIONS = {"Asia/Taipei": "TW", "Asia/Hong_Kong": "HK", "Europe/London": "GB"}
USUAL_REGIONS = {"zh-Hans": "CN", "zh-Hant": "TW", "en": "US"}


class BackgroundWorkFailed(Exception):
    pass


def play(case: Case) -> dict[str, Any]:
    with _throwaway_caregiver() as membership:
        with clock.at(case.steps[0].at):
            cast = {name: _enrol(membership, case, name) for name in dict.fromkeys(step.elder for step in case.steps)}
        steps = []
        for step in case.steps:
            with clock.at(step.at):
                steps.append(_take(step, cast[step.elder]))
                jobs.drain(cast[step.elder].elder)
        if dead := Job.objects.filter(elder__organisation=membership.organisation, state=Job.State.DEAD).first():
            raise BackgroundWorkFailed(f"{dead.kind} failed: {dead.error}")
        with clock.at(case.steps[-1].at):
            return {
                "id": case.id,
                "steps": steps,
                "memories": [row for name, scope in cast.items() for row in results.memories(name, scope)],
                "threads": [row for name, scope in cast.items() for row in results.threads(name, scope)],
            }


@contextmanager
def _throwaway_caregiver() -> Iterator[Membership]:
    with transaction.atomic():
        organisation = Organisation.objects.create(name="Replay", kind=Organisation.Kind.CARE_HOME, throwaway=True)
        user = User.objects.create_user(f"{uuid4()}@replay.invalid", name="Replay")
        membership = Membership.objects.create(organisation=organisation, user=user)
    try:
        yield membership
    finally:
        accounts.discard_throwaways(Organisation.objects.filter(pk=organisation.pk))


def _enrol(membership: Membership, case: Case, name: str) -> Scope:
    scope = elders.enrol(
        membership,
        name=name,
        script=case.language,
        dialect=Elder.Dialect.ENGLISH if case.language == "en" else Elder.Dialect.MANDARIN,
        region=REGIONS.get(case.timezone, USUAL_REGIONS[case.language]),
        time_zone=case.timezone,
    )
    for kind in Consent.Kind.values:
        consents.grant(scope, kind, basis=Consent.Basis.OWN)
    return access_elder(membership.user, scope.elder.pk, Purpose.VIEW)


def _take(step: Step, scope: Scope) -> dict[str, Any]:
    if step.say is not None:
        return async_to_sync(_call)(scope.elder.pk, persona_for(scope.elder), step.say)
    if step.transcript is not None:
        lines = [
            intake.UploadedLine(SPEAKERS[t.role], t.text, t.speaker or "", "" if t.id is None else str(t.id))
            for t in step.transcript
        ]
        intake.save_transcript(access_elder(COMPANION, scope.elder.pk, Purpose.EXTRACT), lines)
        return {}
    if step.family_view:
        return {"family": results.family_view(scope)}
    # Checked again: an earlier step may have sealed something.
    hits = talks.search(
        access_elder(scope.user or COMPANION, scope.elder.pk, Purpose.VIEW), step.search or "", step.limit
    )
    return {"hits": [hit.turn.external_id or str(hit.turn.pk) for hit in hits]}


async def _call(elder_id: UUID, persona: Persona, lines: list[str]) -> dict[str, Any]:
    call = await Call.open(elder_id, persona)
    brief, turns = results.brief(call.brief), []
    for line in lines:
        await call.hear(Utterance(line, typed=True))
        reply = (" " if call.brief.language == "en" else "").join([sentence.strip() async for sentence in call.reply()])
        await call.said(reply)
        recalled = [fact.text for fact in call.recalled]
        turns.append({"reply": reply, "recalled": recalled, "alerts": list(call.outcome.alerts)})
    await call.close()
    return {"brief": brief, "turns": turns}

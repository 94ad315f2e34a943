"""Playing one case through the services that a real call uses, with a throwaway organisation."""

from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync

from companion.brief.types import Persona
from companion.calling import intake
from companion.calling.calls import Call
from companion.voice.partner import Utterance
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Consent, Speaker
from core.work import jobs
from memory.search import talks
from opsconfig.releases import persona_for
from opsconfig.replay import results, throwaways
from opsconfig.replay.cases import Case, Step

SPEAKERS = {"elder": Speaker.ELDER, "assistant": Speaker.COMPANION, "other": Speaker.OTHER}


def play(case: Case) -> dict[str, Any]:
    with throwaways.caregiver("Replay") as membership:
        with clock.at(case.steps[0].at):
            cast = {
                name: throwaways.enrol(membership, name, case.language, case.timezone, Consent.Kind.values)
                for name in dict.fromkeys(step.elder for step in case.steps)
            }
        steps = []
        for step in case.steps:
            with clock.at(step.at):
                steps.append(_take(step, cast[step.elder]))
                jobs.drain(cast[step.elder].elder)
        throwaways.check_jobs(membership)
        with clock.at(case.steps[-1].at):
            return {
                "id": case.id,
                "steps": steps,
                "memories": [row for name, scope in cast.items() for row in results.memories(name, scope)],
                "threads": [row for name, scope in cast.items() for row in results.threads(name, scope)],
            }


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

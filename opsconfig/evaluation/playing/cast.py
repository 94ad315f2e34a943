"""One script under one bundle, with elders who exist for nothing else."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import numpy as np
from asgiref.sync import async_to_sync

from companion.brief.types import Persona
from companion.builtin.extractor import BuiltinExtractor
from companion.calling.calls import Call
from companion.models import ExtractionRun
from companion.voice.partner import Utterance
from core import clock
from core.models import Consent, Elder, Membership
from core.work import jobs
from opsconfig import releases
from opsconfig.evaluation import judges, lineup
from opsconfig.evaluation.playing.caller import ring
from opsconfig.evaluation.record import Exchange
from opsconfig.evaluation.suite import Script
from opsconfig.models import AgentBundle
from opsconfig.replay import throwaways
from providers.sound import opus

TIME_ZONES = {"zh-Hans": "Asia/Shanghai", "zh-Hant": "Asia/Taipei", "en": "Europe/London"}
# Not her voice: no file of hers may be left in storage.
CONSENTS = (Consent.Kind.CONVERSATIONS, Consent.Kind.FAMILY, Consent.Kind.HEALTH, Consent.Kind.PROVIDERS)


@dataclass(frozen=True)
class Performance:
    exchanges: list[Exchange]
    ogg: bytes


def perform(script: Script, bundle: AgentBundle | None, label: str) -> Performance:
    """`label` names its organisation, so that one left by a killed process can be found."""
    exchanges, rooms = list[Exchange](), []
    with throwaways.caregiver(label) as membership:
        cast = {name: _introduce(membership, script, name, bundle) for name in script.elders}
        for number, talk in enumerate(script.calls):
            for each in cast.values():
                jobs.drain(each)
            throwaways.check_jobs(membership)
            elder = cast[talk.elder]
            persona = releases.persona_of(bundle, elder)
            recogniser = lineup.remote_recogniser(persona.providers, elder.spoken)
            played, room = async_to_sync(ring)(elder.pk, persona, talk.lines, recogniser)
            played[0].extraction_fell_back = _was_read_by_stand_in(elder, persona)
            exchanges += [each.model_copy(update={"call": number, "elder": talk.elder}) for each in played]
            rooms.append(room)
    return Performance(judges.judged(script, exchanges), opus.to_ogg(np.concatenate([r.recording() for r in rooms])))


def _introduce(membership: Membership, script: Script, name: str, bundle: AgentBundle | None) -> Elder:
    """What she said on earlier days is kept as calls under this bundle, so that its own model extracts from them."""
    person, now = script.elders[name], clock.now()
    with clock.at(now - timedelta(days=3)):
        elder = throwaways.enrol(membership, name, script.language, TIME_ZONES[script.language], CONSENTS).elder
    for days_ago, lines in (2, person.facts), (1, person.story):
        if lines:
            with clock.at(now - timedelta(days=days_ago)):
                async_to_sync(_tell)(elder.pk, releases.persona_of(bundle, elder), lines)
                jobs.drain(elder)
    return elder


async def _tell(elder_id: UUID, persona: Persona, lines: tuple[str, ...]) -> None:
    call = await Call.open(elder_id, persona)
    for line in lines:
        await call.hear(Utterance(line, typed=True))
    await call.close()


def _was_read_by_stand_in(elder: Elder, persona: Persona) -> bool:
    runs = ExtractionRun.objects.filter(conversation__elder=elder, engine=BuiltinExtractor.id)
    return lineup.has_model(persona.providers) and runs.exists()

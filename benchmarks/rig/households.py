"""Enrols elders with paired devices. It runs in `weilu shell`, on the benchmark's own server."""

import json
from datetime import timedelta
from functools import cache

from django.db import transaction

from benchmarks.rig.scenes import PAST
from companion.builtin.extractor import BuiltinExtractor
from companion.calling import intake
from companion.extraction import storing
from companion.extraction.proposals import FORMAT_VERSION, Dialogue, Extraction, Line
from companion.grounding.gate import check
from companion.models import ExtractionRun
from core import clock
from core.access import COMPANION, Purpose, access_elder
from core.models import Consent, Elder, Family, Organisation, SourceKind, Speaker
from core.people import tokens
from core.sources import conversations
from devices.models import Device

AGREED = (Consent.Kind.CONVERSATIONS, Consent.Kind.AUDIO, Consent.Kind.PROVIDERS)


@transaction.atomic
def enrol(count: int, hardware: bool, wait_ms: int, past: bool) -> None:
    """Prints their devices' tokens. Pairing by code is throttled far below the size of a load."""
    home = Organisation.objects.create(name="Benchmark")
    issued = [tokens.new_token() for _ in range(count)]
    for token in issued:
        family = Family.objects.create(organisation=home)
        elder = Elder.objects.create(organisation=home, family=family, name="Benchmark", end_of_turn_ms=wait_ms)
        Consent.objects.bulk_create(Consent(elder=elder, kind=kind, basis=Consent.Basis.OWN) for kind in AGREED)
        kind = Device.Kind.XIAOZHI if hardware else Device.Kind.BROWSER
        Device.objects.create(kind=kind, elder=elder, token_digest=tokens.digest(token), paired_at=clock.now())
        for day, text in enumerate(PAST if past else (), -len(PAST)):
            with clock.at(clock.now() + timedelta(days=day)):
                _remember(elder, text)
    print(json.dumps(issued))


def _remember(elder: Elder, text: str) -> None:
    """As the extraction job does, but reading each text once for all the elders."""
    listening = access_elder(COMPANION, elder.pk, Purpose.CONVERSE, lock=True)
    conversation = conversations.begin(listening, SourceKind.CALL)
    turn = intake.save_turn(conversation, Speaker.ELDER, text)
    conversations.end(conversation.pk)
    conversation.refresh_from_db()
    scope = access_elder(COMPANION, elder.pk, Purpose.EXTRACT, lock=True)
    storing.store(scope, conversation, [turn], _extracted(turn.sequence, text))
    ExtractionRun.objects.create(
        conversation=conversation, generation=conversation.generation, format_version=FORMAT_VERSION, engine="benchmark"
    )


@cache
def _extracted(sequence: int, text: str) -> Extraction:
    dialogue = Dialogue("zh-Hans", [Line(sequence, "elder", text)])
    return check(BuiltinExtractor().extract(dialogue), dialogue)[0]

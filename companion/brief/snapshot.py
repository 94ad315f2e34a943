"""Freezing a brief beside its conversation, for replay and diagnosis."""

import json
from dataclasses import asdict

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import prefetch_related_objects

from companion.brief.selector import Selection
from companion.brief.types import Persona
from companion.models import ContextSnapshot
from core.access import COMPANION, Purpose, access_elder
from core.models import Conversation
from core.people.tokens import digest
from core.sources import conversations


def freeze(conversation: Conversation, selection: Selection, persona: Persona) -> ContextSnapshot:
    brief = json.loads(_canonical(asdict(selection.brief)))
    # Two calls that start from the same sources get the same digest, whatever the hour.
    content_digest = digest(_canonical(brief | {"generated_at": None}))
    snapshot = ContextSnapshot.objects.create(
        elder=conversation.elder,
        conversation=conversation,
        brief=brief,
        reasons=selection.reasons,
        epoch=conversation.elder.epoch,
        persona_version=persona.version,
        bundle=persona.bundle,
        release=persona.release,
        providers=asdict(persona.providers),
        content_digest=content_digest,
        config_digest=digest(_canonical([asdict(persona) | {"release": None}, content_digest])),
    )
    for model in {type(row) for row in selection.rows}:
        prefetch_related_objects([row for row in selection.rows if type(row) is model], "spans")
    snapshot.spans.set({span for row in selection.rows for span in row.spans.all()})
    if selection.turns:
        scope = access_elder(COMPANION, conversation.elder_id, Purpose.EXTRACT)
        snapshot.spans.add(*(conversations.cite(scope, turn, 0, len(turn.text)) for turn in selection.turns))
    return snapshot


def _canonical(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, sort_keys=True)

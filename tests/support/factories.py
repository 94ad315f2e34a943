"""The cast of most tests, and words for them to have said."""

import factory
import numpy as np
from django.db import transaction

from companion.grounding.secrets import find_secrets
from companion.safety.models import Usage
from core.access import COMPANION, Purpose, access_elder
from core.models import Access, Consent, Elder, Family, Membership, Organisation, Role, SourceKind, Speaker, User
from core.sources import conversations, recordings
from memory.models import HEALTH_CATEGORIES, Memory
from providers.sound import opus
from stories.models import StoryThread
from stories.prose.revisions import Cited, add_revision

PASSWORD = "warm-by-the-stove-7"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    email = factory.Sequence(lambda n: f"person{n}@example.org")
    name = "小芳"
    password = factory.django.Password(PASSWORD)


class OrganisationFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Organisation

    name = "我们家"


class FamilyFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Family


class ElderFactory(factory.django.DjangoModelFactory):
    """She has agreed to everything unless `consents` lists what."""

    class Meta:
        model = Elder
        skip_postgeneration_save = True

    organisation = factory.SubFactory(OrganisationFactory)
    family = factory.SubFactory(FamilyFactory, organisation=factory.SelfAttribute("..organisation"))
    name = "林秀英"

    @factory.post_generation
    def consents(self, create, kinds):
        for kind in Consent.Kind.values if kinds is None else kinds:
            Consent.objects.create(elder=self, kind=kind, basis=Consent.Basis.OWN)

    @factory.post_generation
    def introduced(self, create, has_been):
        """She has heard that Weilu is an AI, unless this is False."""
        if has_been is not False:
            Usage.objects.create(elder=self, introduced=True, since=self.created_at, last_at=self.created_at)


def caregiver(elder, role=Role.OWNER, sees_health=True, **user_fields):
    user = UserFactory(**user_fields)
    membership = Membership.objects.create(organisation=elder.organisation, user=user, is_owner=role == Role.OWNER)
    Access.objects.create(membership=membership, elder=elder, role=role, sees_health=sees_health)
    return user


def companion_scope(elder):
    return access_elder(COMPANION, elder.pk, Purpose.EXTRACT)


@transaction.atomic
def talk(elder, *lines, **turn_fields):
    """A finished call, not yet extracted. A line is her words, or (speaker, words)."""
    conversation = conversations.begin(companion_scope(elder), SourceKind.CALL)
    for line in lines:
        speaker, text = (Speaker.ELDER, line) if isinstance(line, str) else line
        conversations.add_turn(conversation, speaker, text, **{"secrets": find_secrets(text), **turn_fields})
    conversations.end(conversation.pk)
    conversation.refresh_from_db()
    return conversation


def voiced(elder, text):
    """A turn of hers, with a second of sound."""
    turn = talk(elder, text).turns.get()
    recordings.keep(companion_scope(elder), turn, opus.to_ogg(0.3 * np.sin(np.arange(16_000, dtype="f") / 9)), 1000)
    turn.refresh_from_db()
    return turn


def whole(elder, turn):
    return conversations.cite(companion_scope(elder), turn, 0, len(turn.text))


def remembered(elder, text, category="habit", **fields):
    """A memory of something that she said in a call of its own."""
    turn = talk(elder, text).turns.get()
    kind = "health" if category in HEALTH_CATEGORIES else "general"
    memory = Memory.objects.create(
        elder=elder, content=text, type=kind, category=category, said_at=turn.said_at, **fields
    )
    memory.spans.add(whole(elder, turn))
    return memory


def told(elder, title, *sentences, **fields):
    """A story draft, one sentence a turn, from a call of its own."""
    turns = list(talk(elder, *sentences).turns.all())
    spans = [whole(elder, turn) for turn in turns]
    thread = StoryThread.objects.create(elder=elder, title=title, last_discussed_at=turns[0].said_at, **fields)
    thread.spans.set(spans)
    add_revision(thread, [Cited(turn.text, [span]) for turn, span in zip(turns, spans, strict=True)])
    return thread

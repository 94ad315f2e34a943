"""Keeping the graph up with her memories and conversations. Each is read once, so the cost follows what is new."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Elder, Job, SourceKind, Span, Speaker, Turn
from core.sources import conversations, overlays
from memory.graph import linking, mending, mentions
from memory.graph.models import Alias, ConversationRead, Entity, Evidence, Progress, Theme
from memory.models import Memory
from memory.observations import interests
from memory.observations.models import Observation

JOB = "memory.graph"
CLOCK_SLACK = timedelta(seconds=5)
"""A stamp from a clock that is further ahead would put later memories behind the mark."""
BATCH = 20
"""Her lock is held for one batch, and a live call may be waiting for it."""


def catch_up(job: Job) -> None:
    for step in (_mend, _read_memories, _read_conversation, _read_observations):
        more = True
        while more:
            with transaction.atomic():
                scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT, lock=True)
                more = scope.keeps_words and step(scope)


def start_over(elder: Elder) -> None:
    """The next job reads everything again. What caregivers merged or parted stays."""
    Evidence.objects.filter(elder=elder).delete()
    Alias.objects.filter(elder=elder, written_by="").delete()
    ConversationRead.objects.filter(elder=elder).delete()
    Progress.objects.filter(elder=elder).update(memories_until=None)


def _mend(scope: Scope) -> bool:
    mending.keep_up(scope.elder)
    return False


def _read_memories(scope: Scope) -> bool:
    """Hidden memories too: evidence is shown only with its memory, and is there if that comes back."""
    progress = Progress.objects.get_or_create(elder=scope.elder)[0]
    memories = Memory.objects.filter(elder=scope.elder, updated_at__lt=timezone.now() + CLOCK_SLACK).order_by(
        "updated_at"
    )
    if progress.memories_until:
        memories = memories.filter(updated_at__gt=progress.memories_until)
    stamps = list(memories.values_list("updated_at", flat=True)[:BATCH])
    if not stamps:
        return False
    for memory in memories.filter(updated_at__lte=stamps[-1]).prefetch_related("spans"):
        _read_memory(scope.elder, memory)
    progress.memories_until = stamps[-1]
    progress.save(update_fields=["memories_until"])
    return len(stamps) == BATCH


def _read_memory(elder: Elder, memory: Memory) -> None:
    spans = list(memory.spans.all())
    # To a carer or a daughter, 奶奶 and 妈妈 are the elder herself.
    vouched = memory.authority == Memory.Authority.HERS or memory.written_by
    found = mentions.in_speech(memory.content) if vouched else []
    if memory.written_by and memory.about == Memory.About.SELF:
        found = [mention for mention in found if mention.kind != Entity.Kind.ROLE or mention.start]
    if vouched and memory.about == Memory.About.SELF:
        found += mentions.in_fact(memory.content, memory.category)
    kept = [row.pk for mention in found for row in linking.link(elder, mention, spans, memory.said_at, memory=memory)]
    dropped = Evidence.objects.filter(memory=memory).exclude(pk__in=kept).delete()[0]
    if spans:
        # From now on these words stand or fall with the memory.
        beneath = list(Span.objects.filter(_overlapping(spans)))
        Evidence.objects.filter(memory=None, observation=None, spans__in=beneath).delete()
        Alias.objects.filter(memory=None, spans__in=beneath).update(memory=memory)
    if memory.replaces_id and memory.status == Memory.Status.ACTIVE and _may_rename(memory):
        names = [mention.identity[1] for mention in found]
        dropped += Alias.objects.filter(memory=memory.replaces_id).exclude(same_as__key__in=names).delete()[0]
    renamed = memory.status == Memory.Status.SUPERSEDED and any(map(_may_rename, memory.replacements.all()))
    for mention in () if renamed else found:
        linking.pair(elder, mention, spans, memory)
    if dropped:
        linking.prune(elder)


def _may_rename(version: Memory) -> bool:
    """A later version that names no one, as when her daughter has moved house, leaves the daughter her name."""
    return bool(version.written_by) or any(one.kind == Entity.Kind.NAME for one in mentions.in_speech(version.content))


def _overlapping(spans: Sequence[Span]) -> Q:
    return Q(*(Q(turn=span.turn_id, start__lt=span.end, end__gt=span.start) for span in spans), _connector=Q.OR)


def _read_conversation(scope: Scope) -> bool:
    """People and places of her stories, which no memory may name."""
    talks = scope.conversations().exclude(kind=SourceKind.OBSERVATION).exclude(ended_at=None)
    conversation = talks.exclude(graph_read__generation=F("generation"), graph_read__elder=scope.elder).first()
    if conversation is None:
        return False
    mends = mending.standing(scope.elder)
    # A call that was moved here, or restored, was not saved under these mends.
    for turn in conversation.turns.all() if mends else ():
        mending.lay_over(turn, mends)
    for turn in scope.turns().filter(conversation=conversation, speaker=Speaker.ELDER, doubtful=False):
        for mention in mentions.in_speech(overlays.blanked(turn), in_passing=True):
            _read_mention(scope, turn, replace(mention, word=mending.applied(mention.word, mends)))
    ConversationRead.objects.update_or_create(
        conversation=conversation, defaults={"elder": scope.elder, "generation": conversation.generation}
    )
    return True


def _read_mention(scope: Scope, turn: Turn, mention: mentions.Mention) -> None:
    covering = turn.spans.filter(start__lt=mention.end, end__gt=mention.start)
    memories = list(Memory.objects.filter(spans__in=covering).order_by("version"))
    if memories and (not mention.role or any(memory.status == Memory.Status.DELETED for memory in memories)):
        return
    spans = [conversations.cite(scope, turn, mention.start, mention.end)]
    if not memories:
        linking.link(scope.elder, mention, spans, turn.said_at)
    if not any(memory.status == Memory.Status.SUPERSEDED for memory in memories):
        linking.pair(scope.elder, mention, spans, memories[0] if memories else None)


def _read_observations(scope: Scope) -> bool:
    interesting = Observation.objects.filter(elder=scope.elder).exclude(subject="")
    batch = list(interesting.exclude(Exists(Evidence.objects.filter(observation=OuterRef("pk"))))[:BATCH])
    for observation in batch:
        mention = mentions.thing(observation.subject, Theme.INTERESTS)
        mention = replace(mention, key=interests.kind_of(observation.subject))
        spans = list(observation.spans.all())
        linking.link(scope.elder, mention, spans, observation.observed_at, observation=observation)
    return len(batch) == BATCH

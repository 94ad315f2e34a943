"""The profile as one viewer may read it."""

from django.db.models import Exists, OuterRef, QuerySet

from core.access import Scope
from core.sources.overlays import SPAN_DETAILS
from memory.graph.models import ProfileSentence
from memory.graph.profile.drafting import facts


def sentences(scope: Scope) -> QuerySet[ProfileSentence]:
    """In reading order. One whose memory was corrected, deleted or hidden is gone before any rebuild."""
    cited = ProfileSentence.memories.through.objects.filter(profilesentence=OuterRef("pk"))
    fallen = cited.exclude(Exists(facts(scope).filter(pk=OuterRef("memory"))))
    standing = scope.rows(ProfileSentence).filter(Exists(cited), observation=None).exclude(Exists(fallen))
    observed = scope.rows(ProfileSentence).exclude(observation=None)
    return (standing | observed).order_by("position").prefetch_related(SPAN_DETAILS)

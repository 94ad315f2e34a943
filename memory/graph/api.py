"""The graph, the people in it, mended names and the profile. An entity's id lasts while its evidence does."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape, Sourced
from core.sources.overlays import SPAN_DETAILS
from memory.graph import merging, models, reading, renaming
from memory.graph.profile import reading as profile


class Entity(Shape):
    id = serializers.UUIDField()
    theme = serializers.ChoiceField(models.Theme.choices)
    name = serializers.CharField()
    aliases = serializers.ListField(child=serializers.CharField())
    words = serializers.DictField(child=serializers.CharField(), help_text="Her words for this one alone, by id.")
    may_be = serializers.ListField(child=serializers.CharField(), help_text="For a relation that several people fill.")
    mentions = serializers.IntegerField()
    weight = serializers.FloatField(help_text="Each mention adds 1, which halves every 90 days.")
    last_said_at = serializers.DateTimeField()
    archived = serializers.BooleanField()


class Evidence(Sourced):
    word = serializers.CharField()
    said_at = serializers.DateTimeField()
    memory_id = serializers.UUIDField(allow_null=True)
    observation_id = serializers.UUIDField(allow_null=True)


class GraphSnapshot(Shape):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()


class GraphFilter(Shape):
    snapshot_id = serializers.UUIDField(required=False)


class ProfileSentence(Sourced):
    section = serializers.ChoiceField(models.ProfileSentence.Section.choices)
    text = serializers.CharField()


class PersonMerge(Body):
    other_id = serializers.UUIDField()


class Parting(Body):
    word_id = serializers.UUIDField(help_text="A key of the person's `words`.")


class NewMend(Body):
    wrong = serializers.CharField(max_length=models.MAX_NAME)
    right = serializers.CharField(max_length=models.MAX_NAME)


class Mend(Shape):
    id = serializers.UUIDField()
    wrong = serializers.CharField()
    right = serializers.CharField()
    written_by = serializers.CharField()
    created_at = serializers.DateTimeField()


class ProfileView(ApiView):
    @operation("graph", "read_profile", returns=ProfileSentence(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Its sentences in reading order, each with its sources."""
        return self.listing(ProfileSentence, profile.sentences(access_elder(self.user, elder_id, Purpose.VIEW)))


class GraphView(ApiView):
    @operation("graph", "read_graph", returns=Entity(many=True), parameters=[GraphFilter])
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Each entity under each of its themes, now or in a snapshot."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        chosen = self.query(GraphFilter).get("snapshot_id")
        snapshot = get_object_or_404(reading.snapshots(scope), pk=chosen) if chosen else None
        return self.listing(Entity, reading.nodes(scope, snapshot))


class SnapshotsView(ApiView):
    @operation("graph", "list_graph_snapshots", returns=GraphSnapshot(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        return self.listing(GraphSnapshot, reading.snapshots(access_elder(self.user, elder_id, Purpose.VIEW)))


class EvidenceView(ApiView):
    @operation("graph", "list_evidence", returns=Evidence(many=True))
    def get(self, request: Request, elder_id: UUID, entity_id: UUID) -> Response:
        """For a person, a place or a thing. Newest first."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        node = reading.among(reading.nodes(scope), entity_id)
        return self.listing(Evidence, reading.evidence_for(scope, node).prefetch_related(SPAN_DETAILS))


class DismissalView(ApiView):
    @operation("graph", "dismiss_entity")
    def put(self, request: Request, elder_id: UUID, entity_id: UUID) -> Response:
        """Takes a mistaken entry off the graph and the people pages. Her words and memories stay."""
        merging.dismiss(access_elder(self.user, elder_id, Purpose.EDIT), entity_id)
        return Response(status=204)

    @operation("graph", "restore_entity")
    def delete(self, request: Request, elder_id: UUID, entity_id: UUID) -> Response:
        merging.restore(access_elder(self.user, elder_id, Purpose.EDIT), entity_id)
        return Response(status=204)


class PersonsView(ApiView):
    @operation("graph", "list_persons", returns=Entity(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The people whom she has mentioned."""
        return self.listing(Entity, reading.people(access_elder(self.user, elder_id, Purpose.VIEW)))


class MergeView(ApiView):
    @operation("graph", "merge_persons", body=PersonMerge, returns=Entity)
    def post(self, request: Request, elder_id: UUID, person_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        merging.merge(scope, person_id, **self.body(PersonMerge))
        return Response(Entity(reading.among(reading.people(scope), person_id)).data)


class PartView(ApiView):
    @operation("graph", "part_person", body=Parting)
    def post(self, request: Request, elder_id: UUID, person_id: UUID) -> Response:
        """One of the person's words becomes someone of its own."""
        merging.part(access_elder(self.user, elder_id, Purpose.EDIT), person_id, **self.body(Parting))
        return Response(status=204)


class MendsView(ApiView):
    @operation("graph", "list_mended_names", returns=Mend(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        return self.listing(Mend, renaming.mends(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("graph", "mend_name", body=NewMend, returns=Mend, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """In transcripts, memories, stories, search and later calls. What was heard is kept underneath."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        return Response(Mend(renaming.mend_name(scope, **self.body(NewMend))).data, 201)


class MendView(ApiView):
    @operation("graph", "unmend_name")
    def delete(self, request: Request, elder_id: UUID, mend_id: UUID) -> Response:
        renaming.undo(access_elder(self.user, elder_id, Purpose.EDIT), mend_id)
        return Response(status=204)

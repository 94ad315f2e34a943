"""Boundaries and the family's questions."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from companion import boundaries
from companion.guide import family, listed, models
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.parsing import JsonObjectParser
from core.api.shapes import Body, Shape
from core.errors import Forbidden, NotFound
from core.media import photos


class NewBoundary(Body):
    kind = serializers.ChoiceField(models.Boundary.Kind.choices)
    text = serializers.CharField(max_length=models.MAX_BOUNDARY, help_text="A topic, or a relation and names.")


class Boundary(NewBoundary):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()


class DeclinedTopic(Shape):
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewFamilyQuestion(Body):
    asker = serializers.CharField(max_length=models.MAX_ASKER, help_text="The name that she knows the sender by.")
    text = serializers.CharField(max_length=models.MAX_QUESTION, required=False, allow_blank=True)
    photo = serializers.FileField(required=False, help_text="Only as multipart/form-data.")


class AnswerTurn(Shape):
    id = serializers.UUIDField(help_text="The turn's.")
    text = serializers.CharField()
    said_at = serializers.DateTimeField()
    doubtful = serializers.BooleanField(help_text="It may have been misheard.")
    audible = serializers.BooleanField()


class FamilyQuestion(Shape):
    id = serializers.UUIDField(source="question.pk")
    asker = serializers.CharField(source="question.asker")
    text = serializers.CharField(source="question.text")
    has_photo = serializers.BooleanField()
    created_at = serializers.DateTimeField(source="question.created_at")
    state = serializers.ChoiceField(models.FamilyQuestion.State.choices)
    held = serializers.BooleanField(help_text="It touches a topic that is kept clear of, so it is not offered.")
    answer = AnswerTurn(many=True)
    conversation_id = serializers.UUIDField(allow_null=True)


class BoundariesView(ApiView):
    @operation("boundaries", "list_boundaries", returns=Boundary(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """The topics to avoid and the people who have died, oldest first."""
        return self.listing(Boundary, listed.boundaries(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("boundaries", "add_boundary", body=NewBoundary, returns=Boundary, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """It holds from the companion's next reply."""
        scope = access_elder(self.user, elder_id, Purpose.EDIT)
        return Response(Boundary(listed.add(scope, **self.body(NewBoundary))).data, status=201)


class BoundaryView(ApiView):
    @operation("boundaries", "remove_boundary")
    def delete(self, request: Request, elder_id: UUID, boundary_id: UUID) -> Response:
        listed.remove(access_elder(self.user, elder_id, Purpose.EDIT), boundary_id)
        return Response(status=204)


class DeclinedView(ApiView):
    @operation("boundaries", "list_declined_topics", returns=DeclinedTopic(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """What she herself has declined to talk about, newest first. No caregiver can lift these."""
        return self.listing(DeclinedTopic, boundaries.declined_topics(access_elder(self.user, elder_id, Purpose.VIEW)))


class QuestionsView(ApiView):
    parser_classes = [JsonObjectParser, MultiPartParser]

    @operation("questions", "list_family_questions", returns=FamilyQuestion(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Newest first, with her answers."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return self.paged(FamilyQuestion, family.progress(scope, self.page(family.questions(scope))))

    @operation("questions", "send_family_question", body=NewFamilyQuestion, returns=FamilyQuestion, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """A question, a photo or both, from anyone who may read her conversations. It is offered once."""
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        if not family.may_send(scope):
            raise Forbidden
        question = family.send(scope, **self.body(NewFamilyQuestion))
        return Response(FamilyQuestion(family.progress(scope, [question])[0]).data, status=201)


class QuestionView(ApiView):
    @operation("questions", "read_family_question", returns=FamilyQuestion)
    def get(self, request: Request, elder_id: UUID, question_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.VIEW)
        return Response(FamilyQuestion(family.progress(scope, [family.access_question(scope, question_id)])[0]).data)

    @operation("questions", "withdraw_family_question")
    def delete(self, request: Request, elder_id: UUID, question_id: UUID) -> Response:
        """For its sender, and for editors. Her answer stays in the transcript."""
        family.withdraw(access_elder(self.user, elder_id, Purpose.VIEW), question_id)
        return Response(status=204)


class PhotoView(ApiView):
    @operation("questions", "read_family_question_photo", returns=OpenApiTypes.BINARY)
    def get(self, request: Request, elder_id: UUID, question_id: UUID) -> HttpResponse:
        """A JPEG."""
        if not (photo := family.access_question(access_elder(self.user, elder_id, Purpose.VIEW), question_id).photo):
            raise NotFound
        return photos.respond(photo)

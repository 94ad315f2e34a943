"""What an elder has agreed to."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core import consents, models
from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Person, Shape
from core.errors import NotFound

KIND = OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=models.Consent.Kind.values)


class Consent(Shape):
    kind = serializers.ChoiceField(models.Consent.Kind.choices)
    basis = serializers.ChoiceField(models.Consent.Basis.choices)
    granted_at = serializers.DateTimeField(source="created_at")
    given_by = serializers.CharField(help_text="Her name, or her representative's.")
    on_her_page = serializers.BooleanField(help_text="It was given on her own device.")
    recorded_by = Person(allow_null=True)


class Grant(Body):
    basis = serializers.ChoiceField(models.Consent.Basis.choices)


class ConsentsView(ApiView):
    @operation("consents", "list_consents", returns=Consent(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Those that stand. Without both `conversations` and `family`, no caregiver reads any of her words."""
        standing = consents.standing(access_elder(self.user, elder_id, Purpose.VIEW))
        return self.listing(Consent, [standing[kind] for kind in sorted(standing)])


class ConsentView(ApiView):
    @operation("consents", "grant_consent", body=Grant, returns=Consent, parameters=[KIND])
    def put(self, request: Request, elder_id: UUID, kind: str) -> Response:
        """A consent that already stands is returned as it is."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return Response(Consent(consents.grant(scope, _known(kind), **self.body(Grant))).data)

    @operation("consents", "withdraw_consent", parameters=[KIND])
    def delete(self, request: Request, elder_id: UUID, kind: str) -> Response:
        """It takes effect at once, in a call too. It erases nothing."""
        consents.withdraw(access_elder(self.user, elder_id, Purpose.MANAGE), _known(kind))
        return Response(status=204)


def _known(kind: str) -> str:
    if kind not in models.Consent.Kind.values:
        raise NotFound
    return kind

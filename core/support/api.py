from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Person, Shape
from core.support import grants


class SupportGrant(Shape):
    id = serializers.UUIDField()
    created_at = serializers.DateTimeField()
    granted_by = Person(allow_null=True)
    for_team = serializers.BooleanField(help_text="Anyone on the support team may use it.")
    agent = Person(allow_null=True, help_text="Otherwise, the one person who may.")
    sees_health = serializers.BooleanField()
    expires_at = serializers.DateTimeField()
    revoked_at = serializers.DateTimeField(allow_null=True)
    is_live = serializers.BooleanField()


class NewSupportGrant(Body):
    hours = serializers.IntegerField(min_value=1, max_value=grants.MOST_HOURS)
    email = serializers.EmailField(required=False, help_text="Of one of the ops staff. Left out, the support team.")
    sees_health = serializers.BooleanField(default=False)


class SupportLook(Shape):
    created_at = serializers.DateTimeField()
    grant_id = serializers.UUIDField()
    name = serializers.CharField(help_text="Of whoever looked.")
    part = serializers.CharField(source="route", help_text="The word of the address that names what was opened.")
    target_id = serializers.UUIDField(allow_null=True, help_text="The conversation, story or other row, if it was one.")


class GrantsView(ApiView):
    @operation("support", "list_support_grants", returns=SupportGrant(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Newest first, ended ones included."""
        return self.listing(SupportGrant, grants.listed(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("support", "grant_support", body=NewSupportGrant, returns=SupportGrant, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        """Ops staff may then read what a reader in her family may, and change nothing. Each look is logged."""
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return Response(SupportGrant(grants.grant(scope, **self.body(NewSupportGrant))).data, 201)


class GrantView(ApiView):
    @operation("support", "revoke_support")
    def delete(self, request: Request, elder_id: UUID, grant_id: UUID) -> Response:
        """It takes effect with their next request. The grant and its log stay."""
        grants.revoke(access_elder(self.user, elder_id, Purpose.MANAGE), grant_id)
        return Response(status=204)


class LooksView(ApiView):
    @operation("support", "list_support_looks", returns=SupportLook(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """Every page, file and API answer that ops staff opened, newest first."""
        return self.listing(SupportLook, grants.looks(access_elder(self.user, elder_id, Purpose.VIEW)))

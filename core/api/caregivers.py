"""Who may see an elder, and inviting more people."""

from uuid import UUID

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.accounts import Account
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.models import Role
from core.people import accounts, invitations
from core.portal.pages import public_address


class Caregiver(Shape):
    id = serializers.UUIDField(help_text="Of this person's access to this elder.")
    user = Account(source="membership.user")
    role = serializers.ChoiceField(Role.choices)
    sees_health = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class NewInvitation(Body):
    role = serializers.ChoiceField(Role.choices)
    sees_health = serializers.BooleanField(default=False)


class Invitation(Shape):
    token = serializers.CharField(help_text="Shown only this once, and good for one person.")
    link = serializers.URLField(help_text="The portal page at which that person accepts it, and signs up if need be.")
    expires_at = serializers.DateTimeField()


class Acceptance(Body):
    token = serializers.CharField(max_length=200)


class AcceptedInvitation(Shape):
    organisation_id = serializers.UUIDField()
    subject_id = serializers.UUIDField(source="elder_id", allow_null=True)


class CaregiversView(ApiView):
    @operation("caregivers", "list_caregivers", returns=Caregiver(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        return self.listing(Caregiver, invitations.caregivers(access_elder(self.user, elder_id, Purpose.MANAGE)))


class CaregiverView(ApiView):
    @operation("caregivers", "remove_caregiver")
    def delete(self, request: Request, elder_id: UUID, access_id: UUID) -> Response:
        """The only main caregiver cannot be removed."""
        invitations.remove_caregiver(access_elder(self.user, elder_id, Purpose.MANAGE), access_id)
        return Response(status=204)


class SubjectInvitationsView(ApiView):
    @operation("caregivers", "invite_caregiver", body=NewInvitation, returns=Invitation, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return _issued(request, invitations.invite_to_elder(scope, **self.body(NewInvitation)))


class OrganisationInvitationsView(ApiView):
    @operation("caregivers", "invite_family", returns=Invitation, status=201)
    def post(self, request: Request, organisation_id: UUID) -> Response:
        """For another family, who will enrol their own elder and see no one else's."""
        membership = accounts.access_membership(self.user, organisation_id)
        return _issued(request, invitations.invite_to_organisation(membership))


class AcceptInvitationView(ApiView):
    @operation("caregivers", "accept_invitation", body=Acceptance, returns=AcceptedInvitation)
    def post(self, request: Request) -> Response:
        return Response(AcceptedInvitation(invitations.accept(self.user, **self.body(Acceptance))).data)


def _issued(request: Request, token: str) -> Response:
    link = public_address(request, reverse("invitation", args=[token]))
    issued = {"token": token, "link": link, "expires_at": invitations.find(token).expires_at}
    return Response(Invitation(issued).data, 201)

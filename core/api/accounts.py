"""The caller, her tokens and her organisations."""

from uuid import UUID

from django.contrib.auth import authenticate
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.response import Response

from core import models
from core.api.base import ApiView, operation
from core.api.shapes import Body, Person, Shape
from core.people import accounts, api_tokens


class Account(Person):
    email = serializers.EmailField()


class Token(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()


class IssuedToken(Token):
    token = serializers.SerializerMethodField(help_text="Shown only this once.")

    def get_token(self, row: models.ApiToken) -> str:
        return str(self.context["secret"])


class NewToken(Body):
    email = serializers.CharField(max_length=254)
    password = serializers.CharField(max_length=4096, trim_whitespace=False, style={"input_type": "password"})
    code = serializers.CharField(max_length=20, required=False, help_text="If two-factor sign-in is on.")
    name = serializers.CharField(max_length=60, default="API", help_text="What it is for.")


class Organisation(Shape):
    id = serializers.UUIDField(source="organisation_id")
    name = serializers.CharField(source="organisation.name")
    kind = serializers.ChoiceField(models.Organisation.Kind.choices, source="organisation.kind")
    is_owner = serializers.BooleanField(help_text="Whether the caller may invite other families.")


class NewOrganisation(Body):
    name = serializers.CharField(max_length=100)
    kind = serializers.ChoiceField(models.Organisation.Kind.choices, default=models.Organisation.Kind.HOUSEHOLD.value)


class MeView(ApiView):
    @operation("account", "read_me", returns=Account)
    def get(self, request: Request) -> Response:
        return Response(Account(self.user).data)


class TokensView(ApiView):
    def perform_authentication(self, request: Request) -> None:
        """Left to the permission check, so that a token which has ended is no bar to making the next."""

    def check_permissions(self, request: Request) -> None:
        if request.method != "POST":
            super().check_permissions(request)

    @operation("account", "list_tokens", returns=Token(many=True))
    def get(self, request: Request) -> Response:
        return self.listing(Token, api_tokens.live(self.user))

    @operation("account", "create_token", body=NewToken, returns=IssuedToken, status=201, auth=[{}])
    def post(self, request: Request) -> Response:
        """It lasts until it is revoked, the password changes or the account is deactivated."""
        body = self.body(NewToken)
        user = authenticate(request._request, username=body["email"], password=body["password"], code=body.get("code"))
        if user is None:
            raise AuthenticationFailed(_("The email or the password is wrong."))
        token, secret = api_tokens.issue(user, body["name"])
        return Response(IssuedToken(token, context={"secret": secret}).data, 201)


class TokenView(ApiView):
    @operation("account", "revoke_token")
    def delete(self, request: Request, token_id: UUID) -> Response:
        api_tokens.revoke(self.user, token_id)
        return Response(status=204)


class OrganisationsView(ApiView):
    @operation("account", "list_organisations", returns=Organisation(many=True))
    def get(self, request: Request) -> Response:
        return self.listing(Organisation, accounts.memberships(self.user))

    @operation("account", "create_organisation", body=NewOrganisation, returns=Organisation, status=201)
    def post(self, request: Request) -> Response:
        organisation = accounts.create_organisation(self.user, **self.body(NewOrganisation))
        return Response(Organisation(accounts.access_membership(self.user, organisation.pk)).data, 201)


class OrganisationView(ApiView):
    @operation("account", "read_organisation", returns=Organisation)
    def get(self, request: Request, organisation_id: UUID) -> Response:
        return Response(Organisation(accounts.access_membership(self.user, organisation_id)).data)

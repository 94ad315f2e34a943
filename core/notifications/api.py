"""Whom to tell about an elder, and by what means."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.access import Purpose, access_elder
from core.api.base import ApiView, operation
from core.api.shapes import Body, Shape
from core.notifications import contacts, details
from core.notifications.models import Failure, Means, Relation


class Channel(Shape):
    id = serializers.UUIDField()
    means = serializers.ChoiceField(Means.choices)
    shown_as = serializers.CharField(source="label", help_text="As much of the address as is no secret.")
    delivered_at = serializers.DateTimeField(allow_null=True)
    failure = serializers.ChoiceField(Failure.choices, allow_blank=True, help_text="Of the last attempt.")


class NewChannel(Channel):
    signing_secret = serializers.CharField(help_text="For a webhook. It is given this once.")


class Contact(Shape):
    id = serializers.UUIDField()
    name = serializers.CharField()
    relation = serializers.ChoiceField(Relation.choices)
    language = serializers.CharField()
    for_emergencies = serializers.BooleanField()
    for_safeguarding = serializers.BooleanField()
    user_id = serializers.UUIDField(allow_null=True)
    channels = Channel(many=True)


class ContactFields(Body):
    name = serializers.CharField(max_length=40)
    relation = serializers.ChoiceField(Relation.choices, required=False)
    language = serializers.CharField(required=False, help_text=", ".join(code for code, _name in settings.LANGUAGES))
    for_emergencies = serializers.BooleanField(required=False)
    for_safeguarding = serializers.BooleanField(required=False, help_text="Only these are told of abuse.")
    user_id = serializers.UUIDField(required=False, allow_null=True, help_text="The contact's own account.")


class Place(Body):
    place = serializers.IntegerField(min_value=1, max_value=contacts.MOST_CONTACTS)


class ChannelFields(Body):
    means = serializers.ChoiceField(Means.choices)
    details = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        help_text="; ".join(f"{means}: {', '.join(form.base_fields)}" for means, form in details.FORMS.items()),
    )


class ContactsView(ApiView):
    @operation("alerts", "list_contacts", returns=Contact(many=True))
    def get(self, request: Request, elder_id: UUID) -> Response:
        """In the order in which they are told."""
        return self.listing(Contact, contacts.listed(access_elder(self.user, elder_id, Purpose.VIEW)))

    @operation("alerts", "add_contact", body=ContactFields, returns=Contact, status=201)
    def post(self, request: Request, elder_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        return Response(Contact(contacts.add(scope, **self.body(ContactFields))).data, 201)


class ContactView(ApiView):
    @operation("alerts", "change_contact", body=ContactFields, returns=Contact)
    def patch(self, request: Request, elder_id: UUID, contact_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        contacts.access_contact(scope, contact_id)
        return Response(Contact(contacts.change(scope, contact_id, **self.body(ContactFields, partial=True))).data)

    @operation("alerts", "remove_contact")
    def delete(self, request: Request, elder_id: UUID, contact_id: UUID) -> Response:
        contacts.remove(access_elder(self.user, elder_id, Purpose.MANAGE), contact_id)
        return Response(status=204)


class PlaceView(ApiView):
    @operation("alerts", "move_contact", body=Place)
    def put(self, request: Request, elder_id: UUID, contact_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        contacts.access_contact(scope, contact_id)
        contacts.move(scope, contact_id, **self.body(Place))
        return Response(status=204)


class TestView(ApiView):
    @operation("alerts", "test_contact")
    def post(self, request: Request, elder_id: UUID, contact_id: UUID) -> Response:
        """Each of the contact's channels shows the result a moment later."""
        contacts.send_test(access_elder(self.user, elder_id, Purpose.CARE), contact_id)
        return Response(status=204)


class ChannelsView(ApiView):
    @operation("alerts", "add_channel", body=ChannelFields, returns=NewChannel, status=201)
    def post(self, request: Request, elder_id: UUID, contact_id: UUID) -> Response:
        scope = access_elder(self.user, elder_id, Purpose.MANAGE)
        contacts.access_contact(scope, contact_id)
        body = self.body(ChannelFields)
        form = details.FORMS[body["means"]](body["details"])
        if not form.is_valid():
            faults: dict[str, Any] = {f"details.{name}": errors for name, errors in form.errors.as_data().items()}
            raise ValidationError(faults)
        channel, secret = contacts.add_channel(scope, contact_id, body["means"], form)
        return Response({**Channel(channel).data, "signing_secret": secret}, 201)


class ChannelView(ApiView):
    @operation("alerts", "remove_channel")
    def delete(self, request: Request, elder_id: UUID, contact_id: UUID, channel_id: UUID) -> Response:
        contacts.remove_channel(access_elder(self.user, elder_id, Purpose.MANAGE), contact_id, channel_id)
        return Response(status=204)

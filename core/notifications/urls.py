from django.urls import path

from core.notifications import api, views

ONE = "contacts/<uuid:contact_id>"
elder_patterns = [
    path("contacts/", views.listing, name="contacts"),
    path("contacts/add/", views.add, name="add_contact"),
    path(f"{ONE}/", views.change, name="contact"),
    path(f"{ONE}/up/", views.move_up, name="move_contact_up"),
    path(f"{ONE}/test/", views.test, name="test_contact"),
    path(f"{ONE}/remove/", views.remove, name="remove_contact"),
    path(f"{ONE}/channels/add/", views.add_channel, name="add_channel"),
    path(f"{ONE}/channels/<uuid:channel_id>/remove/", views.remove_channel, name="remove_channel"),
]
urlpatterns = [path("n/<str:token>/", views.notice, name="notice")]

SUBJECT = "subjects/<uuid:elder_id>"
api_patterns = [
    path(f"{SUBJECT}/contacts", api.ContactsView.as_view(), name="contacts"),
    path(f"{SUBJECT}/{ONE}", api.ContactView.as_view(), name="contact"),
    path(f"{SUBJECT}/{ONE}/place", api.PlaceView.as_view(), name="contact_place"),
    path(f"{SUBJECT}/{ONE}/test", api.TestView.as_view(), name="contact_test"),
    path(f"{SUBJECT}/{ONE}/channels", api.ChannelsView.as_view(), name="channels"),
    path(f"{SUBJECT}/{ONE}/channels/<uuid:channel_id>", api.ChannelView.as_view(), name="channel"),
]

from django.urls import path

from companion.portal import views

elder_patterns = [
    path("conversations/", views.talks, name="conversations"),
    path("conversations/<uuid:conversation_id>/", views.transcript, name="conversation"),
    path("conversations/<uuid:conversation_id>/delete/", views.delete, name="delete_conversation"),
]

from django.urls import path

from companion.portal import recall, views

elder_patterns = [
    path("search/recall/", recall.diagnose, name="recall"),
    path("conversations/", views.talks, name="conversations"),
    path("conversations/<uuid:conversation_id>/", views.transcript, name="conversation"),
    path("conversations/<uuid:conversation_id>/delete/", views.delete, name="delete_conversation"),
]

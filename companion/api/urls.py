from django.urls import path

from companion.api import conversations, recall

urlpatterns = [
    path("subjects/<uuid:elder_id>/recall", recall.RecallView.as_view(), name="recall"),
    path("subjects/<uuid:elder_id>/conversations", conversations.ConversationsView.as_view(), name="conversations"),
    path("conversations/<uuid:conversation_id>", conversations.ConversationView.as_view(), name="conversation"),
    path("conversations/<uuid:conversation_id>/turns", conversations.TurnsView.as_view(), name="turns"),
    path(
        "conversations/<uuid:conversation_id>/turns/<uuid:turn_id>/audio",
        conversations.AudioView.as_view(),
        name="audio",
    ),
]

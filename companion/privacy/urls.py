from django.urls import URLPattern, path

from companion.privacy import api, views

TURN = "conversations/<uuid:conversation_id>/turns/<uuid:turn_id>"

elder_patterns = [
    path(f"{TURN}/not-hers/", views.not_hers, name="not_hers"),
    path(f"{TURN}/reclaim/", views.reclaim, name="reclaim_turn"),
    path("misfiled/", views.misfiled, name="misfiled"),
    path("misfiled/<uuid:conversation_id>/", views.move, name="move_conversation"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path(f"{TURN}/not-hers", api.NotHersView.as_view()),
    path("conversations/<uuid:conversation_id>/move", api.MoveView.as_view()),
    path("subjects/<uuid:elder_id>/movable-conversations", api.FilingsView.as_view()),
]

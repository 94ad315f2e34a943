from django.urls import path

from core.support import api, views

elder_patterns = [
    path("support/", views.support, name="support"),
    path("support/grant/", views.let_in, name="grant_support"),
    path("support/<uuid:grant_id>/revoke/", views.revoke, name="revoke_support"),
]
api_patterns = [
    path("subjects/<uuid:elder_id>/support-grants", api.GrantsView.as_view(), name="support-grants"),
    path("subjects/<uuid:elder_id>/support-grants/<uuid:grant_id>", api.GrantView.as_view(), name="support-grant"),
    path("subjects/<uuid:elder_id>/support-looks", api.LooksView.as_view(), name="support-looks"),
]

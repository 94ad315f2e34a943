from django.urls import URLPattern, path

from core.roster import api, views

ROSTERS = "organisations/<uuid:organisation_id>/rosters"
ROSTER = f"{ROSTERS}/<uuid:roster_id>"

elder_patterns: list[URLPattern] = []
urlpatterns = [
    path(f"{ROSTERS}/", views.upload, name="rosters"),
    path(f"{ROSTER}/", views.detail, name="roster"),
]
api_patterns = [
    path(ROSTERS, api.RostersView.as_view(), name="rosters"),
    path(ROSTER, api.RosterView.as_view(), name="roster"),
    path(f"{ROSTER}/rows", api.RosterRowsView.as_view(), name="roster-rows"),
    path(f"{ROSTER}/import", api.RosterImportView.as_view(), name="import-roster"),
]

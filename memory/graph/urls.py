from django.urls import URLPattern, path

from memory.graph import api, views

elder_patterns = [
    path("profile/", views.profile, name="profile"),
    path("profile/map/", views.graph, name="graph"),
    path("profile/map/<uuid:entity_id>/", views.entity, name="entity"),
    path("profile/map/<uuid:entity_id>/dismiss/", views.dismiss, name="dismiss_entity"),
    path("profile/map/<uuid:entity_id>/restore/", views.restore, name="restore_entity"),
    path("persons/", views.persons, name="persons"),
    path("persons/mend/", views.mend, name="mend_name"),
    path("persons/mend/<uuid:mend_id>/undo/", views.unmend, name="unmend_name"),
    path("persons/<uuid:person_id>/", views.person, name="person"),
    path("persons/<uuid:person_id>/merge/", views.merge, name="merge_person"),
    path("persons/<uuid:person_id>/part/", views.part, name="part_person"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/profile", api.ProfileView.as_view(), name="profile"),
    path("subjects/<uuid:elder_id>/graph", api.GraphView.as_view(), name="graph"),
    path("subjects/<uuid:elder_id>/graph/snapshots", api.SnapshotsView.as_view(), name="graph-snapshots"),
    path("subjects/<uuid:elder_id>/graph/<uuid:entity_id>/evidence", api.EvidenceView.as_view(), name="evidence"),
    path("subjects/<uuid:elder_id>/graph/<uuid:entity_id>/dismissal", api.DismissalView.as_view(), name="dismissal"),
    path("subjects/<uuid:elder_id>/persons", api.PersonsView.as_view(), name="persons"),
    path("subjects/<uuid:elder_id>/persons/<uuid:person_id>/merge", api.MergeView.as_view(), name="merge-persons"),
    path("subjects/<uuid:elder_id>/persons/<uuid:person_id>/part", api.PartView.as_view(), name="part-person"),
    path("subjects/<uuid:elder_id>/mended-names", api.MendsView.as_view(), name="mended-names"),
    path("subjects/<uuid:elder_id>/mended-names/<uuid:mend_id>", api.MendView.as_view(), name="mended-name"),
]

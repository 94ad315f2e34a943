from django.urls import URLPattern, path

from companion.imports.audio import api, views

_PAGE = "imports/<uuid:recording_id>"
elder_patterns = [
    path(f"{_PAGE}/voices/", views.voices, name="import_voices"),
    path(f"{_PAGE}/voices/mark/", views.mark, name="import_marking"),
    path(f"{_PAGE}/voices/<uuid:passage_id>/", views.sound, name="import_passage_sound"),
]
urlpatterns: list[URLPattern] = []
_UPLOADS = "subjects/<uuid:elder_id>/uploads"
_PASSAGES = "subjects/<uuid:elder_id>/imports/<uuid:recording_id>/passages"
api_patterns = [
    path(_UPLOADS, api.UploadsView.as_view(), name="uploads"),
    path(f"{_UPLOADS}/<uuid:upload_id>/pieces", api.PiecesView.as_view(), name="upload-pieces"),
    path(f"{_UPLOADS}/<uuid:upload_id>/finish", api.FinishView.as_view(), name="upload-finish"),
    path(_PASSAGES, api.PassagesView.as_view(), name="recording-passages"),
    path(f"{_PASSAGES}/<uuid:passage_id>/audio", api.PassageAudioView.as_view(), name="passage-audio"),
]

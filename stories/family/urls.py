from django.urls import URLPattern, path

from stories.family import api, views

elder_patterns = [
    path("family/", views.archive, name="family_archive"),
    path("family/members/", views.members, name="family_members"),
    path("family/stories/<uuid:thread_id>/", views.story, name="family_story"),
    path("family/additions/<uuid:addition_id>/photo/", views.photo, name="addition_photo"),
    path("family/additions/<uuid:addition_id>/remove/", views.remove, name="remove_addition"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/family", api.FamilyView.as_view(), name="family"),
    path("subjects/<uuid:elder_id>/family/stories", api.PassagesView.as_view(), name="family-stories"),
    path("story-threads/<uuid:thread_id>/additions", api.AdditionsView.as_view(), name="story-additions"),
    path("story-additions/<uuid:addition_id>", api.AdditionView.as_view(), name="story-addition"),
    path("story-additions/<uuid:addition_id>/photo", api.AdditionPhotoView.as_view(), name="story-addition-photo"),
]

from django.urls import path

from stories.portal import views

elder_patterns = [
    path("stories/", views.stories, name="stories"),
    path("stories/<uuid:thread_id>/", views.story, name="story"),
    path("stories/<uuid:thread_id>/revise/", views.revise, name="revise_story"),
    path("stories/<uuid:thread_id>/confirm/", views.decide, {"confirmed": True}, name="confirm_story"),
    path("stories/<uuid:thread_id>/reject/", views.decide, {"confirmed": False}, name="reject_story"),
]

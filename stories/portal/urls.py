from django.urls import path

from stories.portal import arranging, shelves, views

elder_patterns = [
    path("stories/", shelves.stories, name="stories"),
    path("timeline/", shelves.life, name="timeline"),
    path("stories/<uuid:thread_id>/settings/", arranging.settings, name="story_settings"),
    path("stories/<uuid:thread_id>/merge/", arranging.merge, name="merge_story"),
    path("stories/<uuid:thread_id>/split/", arranging.split, name="split_story"),
    path("stories/<uuid:thread_id>/polish/", views.ask_for_polish, name="polish_story"),
    path("stories/<uuid:thread_id>/", views.story, name="story"),
    path("stories/<uuid:thread_id>/revise/", views.revise, name="revise_story"),
    path("stories/<uuid:thread_id>/confirm/", views.decide, {"confirmed": True}, name="confirm_story"),
    path("stories/<uuid:thread_id>/reject/", views.decide, {"confirmed": False}, name="reject_story"),
]

from django.urls import path

from stories.api import threads

THREAD = "story-threads/<uuid:thread_id>"

urlpatterns = [
    path("subjects/<uuid:elder_id>/story-threads", threads.ThreadsView.as_view(), name="story-threads"),
    path("subjects/<uuid:elder_id>/timeline", threads.TimelineView.as_view(), name="timeline"),
    path(f"{THREAD}/merge", threads.MergeView.as_view(), name="merge-stories"),
    path(f"{THREAD}/split", threads.SplitView.as_view(), name="split-story"),
    path(f"{THREAD}/polish", threads.PolishView.as_view(), name="polish-story"),
    path(THREAD, threads.ThreadView.as_view(), name="story-thread"),
    path(f"{THREAD}/revisions", threads.RevisionsView.as_view(), name="story-revisions"),
    path(f"{THREAD}/revisions/<int:number>", threads.RevisionView.as_view(), name="story-revision"),
    path(f"{THREAD}/confirm", threads.ConfirmView.as_view(), name="confirm-story"),
    path(f"{THREAD}/reject", threads.RejectView.as_view(), name="reject-story"),
]

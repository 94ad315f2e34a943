from django.urls import path

from memory.api import memories

urlpatterns = [
    path("subjects/<uuid:elder_id>/memories", memories.MemoriesView.as_view(), name="memories"),
    path("memories/<uuid:memory_id>", memories.MemoryView.as_view(), name="memory"),
    path("subjects/<uuid:elder_id>/memory-review", memories.ReviewView.as_view(), name="memory-review"),
    path("memories/<uuid:memory_id>/history", memories.HistoryView.as_view(), name="memory-history"),
    path("memories/<uuid:memory_id>/confirm", memories.ConfirmView.as_view(), name="confirm-memory"),
    path("memories/<uuid:memory_id>/correct", memories.CorrectView.as_view(), name="correct-memory"),
]

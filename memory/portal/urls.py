from django.urls import path

from memory.portal import views

elder_patterns = [
    path("memories/", views.memories, name="memories"),
    path("memories/review/", views.queue, name="review"),
    path("memories/clear/", views.clear, name="clear_memories"),
    path("memories/<uuid:memory_id>/", views.card, name="memory"),
    path("memories/<uuid:memory_id>/confirm/", views.confirm, name="confirm_memory"),
    path("memories/<uuid:memory_id>/correct/", views.correct, name="correct_memory"),
    path("memories/<uuid:memory_id>/delete/", views.delete, name="delete_memory"),
]

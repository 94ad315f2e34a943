from django.urls import URLPattern, path

from companion.guide import api, views

elder_patterns = [
    path("boundaries/", views.boundaries, name="boundaries"),
    path("boundaries/<uuid:boundary_id>/remove/", views.remove_boundary, name="remove_boundary"),
    path("questions/", views.questions, name="questions"),
    path("questions/<uuid:question_id>/remove/", views.withdraw_question, name="withdraw_question"),
    path("questions/<uuid:question_id>/photo/", views.question_photo, name="question_photo"),
]
urlpatterns: list[URLPattern] = []
_ELDER = "subjects/<uuid:elder_id>"
api_patterns = [
    path(f"{_ELDER}/boundaries", api.BoundariesView.as_view(), name="boundaries"),
    path(f"{_ELDER}/boundaries/<uuid:boundary_id>", api.BoundaryView.as_view(), name="boundary"),
    path(f"{_ELDER}/declined-topics", api.DeclinedView.as_view(), name="declined-topics"),
    path(f"{_ELDER}/questions", api.QuestionsView.as_view(), name="questions"),
    path(f"{_ELDER}/questions/<uuid:question_id>", api.QuestionView.as_view(), name="question"),
    path(f"{_ELDER}/questions/<uuid:question_id>/photo", api.PhotoView.as_view(), name="question-photo"),
]

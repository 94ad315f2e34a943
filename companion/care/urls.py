from django.urls import URLPattern, path

from companion.care import api, views

SUBJECT = "subjects/<uuid:elder_id>"

urlpatterns: list[URLPattern] = []
elder_patterns = [
    path("reminders/", views.listing, name="reminders"),
    path("reminders/new/", views.add, name="add_reminder"),
    path("reminders/birthday/", views.add_birthday, name="add_birthday"),
    path("reminders/<uuid:reminder_id>/remove/", views.remove, name="remove_reminder"),
    path("week/", views.this_week, name="week"),
    path("about-me/", views.about_me, name="about_me"),
]
api_patterns = [
    path(f"{SUBJECT}/reminders", api.RemindersView.as_view(), name="reminders"),
    path(f"{SUBJECT}/reminders/<uuid:reminder_id>", api.ReminderView.as_view(), name="reminder"),
    path(f"{SUBJECT}/birthdays", api.BirthdaysView.as_view(), name="birthdays"),
    path(f"{SUBJECT}/care-facts", api.CareFactsView.as_view(), name="care-facts"),
]

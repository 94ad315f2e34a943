from django.urls import URLPattern

elder_patterns: list[URLPattern] = []
urlpatterns: list[URLPattern] = []
api_patterns: list[URLPattern] = []

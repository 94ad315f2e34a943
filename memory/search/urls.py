from django.urls import URLPattern, path

from memory.search import api, portal

elder_patterns = [path("search/", portal.search, name="search")]
urlpatterns: list[URLPattern] = []
api_patterns = [path("subjects/<uuid:elder_id>/search", api.SearchView.as_view(), name="search")]

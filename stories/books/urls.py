from django.urls import URLPattern, path

from stories.books import api
from stories.books.portal import arranging, views

elder_patterns = [
    path("book/", views.book, name="book"),
    path("book/make/", views.make, name="make_book"),
    path("book/progress/", views.progress, name="book_progress"),
    path("book/files/<slug:file_format>/", views.download, name="download_book"),
    path("book/pages/<int:number>/", views.page, name="book_page"),
    path("book/cover/", arranging.cover, name="book_cover"),
    path("book/chapters/<slug:stage>/", arranging.chapter, name="book_chapter"),
    path("book/chapters/<slug:stage>/move/", arranging.move_chapter, name="move_book_chapter"),
    path("book/stories/<uuid:thread_id>/", arranging.story, name="book_story"),
    path("book/stories/<uuid:thread_id>/move/", arranging.move_story, name="move_book_story"),
]
urlpatterns: list[URLPattern] = []
api_patterns = [
    path("subjects/<uuid:elder_id>/book", api.BookView.as_view(), name="book"),
    path("subjects/<uuid:elder_id>/book/chapters/<slug:stage>", api.ChapterView.as_view(), name="book-chapter"),
    path("subjects/<uuid:elder_id>/book/stories/<uuid:thread_id>", api.StoryView.as_view(), name="book-story"),
    path("subjects/<uuid:elder_id>/book/edition", api.EditionView.as_view(), name="book-edition"),
    path("subjects/<uuid:elder_id>/book/edition/files/<slug:file_format>", api.FileView.as_view(), name="book-file"),
    path("subjects/<uuid:elder_id>/book/edition/pages/<int:number>", api.PageView.as_view(), name="book-page"),
]

"""The library, which ops staff write. Entries are made from her words, and are not shown."""

from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin
from memory.search import indexing
from memory.search.models import Article


@admin.register(Article)
class ArticleAdmin(OpsAdmin[Article]):
    list_display = ["title", "kind", "language", "published", "created_at"]
    list_filter = ["kind", "language", "published"]
    search_fields = ["title", "text"]
    search_help_text = _("The companion may draw on these with any elder, and never as something that they said.")
    fields = ["language", "kind", "title", "text", "published"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("search.add_article")

    def has_change_permission(self, request: HttpRequest, obj: Article | None = None) -> bool:
        return request.user.has_perm("search.change_article")

    def has_delete_permission(self, request: HttpRequest, obj: Article | None = None) -> bool:
        return request.user.has_perm("search.delete_article")

    def save_model(self, request: HttpRequest, obj: Article, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(indexing.index_library)

"""The library, which ops staff write. Entries are made from her words, and are not shown."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.admin import EditableAdmin
from memory.search import indexing
from memory.search.models import Article


class ArticleForm(forms.ModelForm[Article]):
    class Meta:
        widgets = {"text": forms.Textarea({"rows": 6})}


@admin.register(Article)
class ArticleAdmin(EditableAdmin[Article]):
    about = _("The companion may draw on these with any elder, and never as something that they said.")
    form = ArticleForm
    list_display = ["title", "opening", "kind", "language", "published"]
    list_filter = ["kind", "language", "published"]
    search_fields = ["title", "text"]
    fields = ["language", "kind", "title", "text", "published"]
    radio_fields = {"language": admin.HORIZONTAL, "kind": admin.HORIZONTAL}
    actions = ["publish", "withdraw"]
    # To start another script's version from this one.
    save_as = True

    @admin.display(description=_("text"))
    def opening(self, article: Article) -> str:
        return Truncator(article.text).chars(40)

    @admin.action(description=_("Publish the selected articles"), permissions=["change"])
    def publish(self, request: HttpRequest, selected: QuerySet[Article]) -> None:
        self._set_published(request, selected, True)

    @admin.action(description=_("Withdraw the selected articles"), permissions=["change"])
    def withdraw(self, request: HttpRequest, selected: QuerySet[Article]) -> None:
        self._set_published(request, selected, False)

    def _set_published(self, request: HttpRequest, selected: QuerySet[Article], published: bool) -> None:
        changing = selected.exclude(published=published)
        for article in changing:
            self.log_change(request, article, [{"changed": {"fields": ["published"]}}])
        self.message_user(
            request, gettext("Articles changed: %(count)d.") % {"count": changing.update(published=published)}
        )
        transaction.on_commit(indexing.index_library)

    def save_model(self, request: HttpRequest, obj: Article, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        transaction.on_commit(indexing.index_library)

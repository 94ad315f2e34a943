"""How extraction went, without what it read or wrote."""

from collections import Counter

from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from companion.models import ExtractionRun
from core.admin import OpsAdmin, short_id
from core.queries.long_lists import LongList


@admin.register(ExtractionRun)
class ExtractionRunAdmin(LongList[ExtractionRun], OpsAdmin[ExtractionRun]):
    about = _("Why the grounding gate dropped a proposal, or kept her own words instead.")
    list_display = ["created_at", "engine", "reasons", "source", "generation"]
    fields = ["created_at", "engine", "format_version", "conversation", "generation", "reasons"]
    list_filter = ["engine", "created_at"]
    search_fields = ["conversation__id__startswith", "conversation__elder__id__startswith"]
    search_help_text = _("Search by id.")

    @admin.display(description=_("conversation"))
    def source(self, run: ExtractionRun) -> str | None:
        return short_id(run.conversation_id)

    @admin.display(description=_("refused by the gate"))
    def reasons(self, run: ExtractionRun) -> str:
        outcomes = {True: gettext("her own words kept instead"), False: gettext("dropped")}
        counts = Counter((found["item"], found["reason"], outcomes[found["fell_back"]]) for found in run.rejections)
        lines = ((count, *rejection) for rejection, count in counts.most_common())
        return format_html_join("", "<div>{} × {}: {} ({})</div>", lines) or self.get_empty_value_display()

"""Background jobs, and how extraction went, without what they read or wrote."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from companion.models import ExtractionRun
from core.admin import OpsAdmin, short_id
from core.models import Job
from core.queries.long_lists import LongList
from core.work import jobs
from opsconfig.console.vocabulary import GATE_ITEMS, GATE_REASONS, JOBS, QUEUES


class KindFilter(admin.SimpleListFilter):
    """Django's own would read the whole table for its choices."""

    title, parameter_name = _("kind"), "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(kind, str(JOBS.get(kind, kind))) for kind in sorted(jobs.handlers)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        return queryset.filter(kind=self.value()) if self.value() in jobs.handlers else queryset


@admin.register(Job)
class JobAdmin(LongList[Job], OpsAdmin[Job]):
    about: StrOrPromise = _("All background work of the last 30 days.")
    list_display: Any = ["created_at", "task", "queue", "state", "error", "attempts", "run_after", "whose"]
    fields = ["id", "task", "queue", "elder", "target_id", "state", "attempts", "created_at", "run_after", "error"]
    list_filter: ClassVar[Any] = ["state", KindFilter, "created_at"]
    search_fields = ["id__startswith", "elder__id__startswith", "target_id__startswith", "error"]
    search_help_text = _("Search by id or error.")
    actions = ["retry"]

    @admin.display(description=_("kind"), ordering="kind")
    def task(self, job: Job) -> str:
        return _named(JOBS, job.kind)

    @admin.display(description=_("queue"))
    def queue(self, job: Job) -> str:
        return _named(QUEUES, jobs.queue_of(job.kind))

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.change_job")

    @admin.action(description=_("Retry the selected dead jobs"), permissions=["retry"])
    def retry(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        for job in selected.filter(state=Job.State.DEAD):
            self.log_change(request, job, gettext("Retried."))
        count = jobs.retry(selected)
        message = gettext("Dead jobs queued again: %(count)d.") % {"count": count}
        self.message_user(request, message, messages.SUCCESS if count else messages.WARNING)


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
        lines = (
            (count, GATE_ITEMS.get(item, item), outcome, _named(GATE_REASONS, reason))
            for (item, reason, outcome), count in counts.most_common()
        )
        return format_html_join("", "<div>{} × {} · {} · {}</div>", lines) or self.get_empty_value_display()


def _named(names: Mapping[str, StrOrPromise], code: str) -> str:
    """With its code, by which the logs and the metrics know it."""
    return format_html('{} <code class="quiet">{}</code>', names.get(code, ""), code)

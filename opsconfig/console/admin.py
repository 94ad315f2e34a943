"""What failed, and how far each conversation has come."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from companion.imports.models import Part
from companion.models import ExtractionRun
from core.admin import OpsAdmin, badge, short_id
from core.models import Conversation, Job, SourceKind
from core.queries.long_lists import LongList
from memory.viking import status as viking
from memory.viking.models import Record
from opsconfig.console import roles, triage
from opsconfig.console.models import DeadLetter
from opsconfig.console.triage import Fault
from opsconfig.console.work import JobAdmin, KindFilter

ADVICE = {
    Fault.REAL: ("bad", _("It will fail again until its cause is mended. Search the log for the job’s id.")),
    Fault.TRANSIENT: ("warn", _("A provider or the database was away. Retry it once that is back.")),
    Fault.STALE: ("", _("Later work has done it, or what it was for is gone. It can be closed.")),
}
EXTRACTION = {
    "done": ("good", pgettext_lazy("extraction", "Extracted")),
    "open": ("", pgettext_lazy("extraction", "Still going on")),
    "waiting": ("warn", pgettext_lazy("extraction", "Waiting")),
    "retrying": ("warn", pgettext_lazy("extraction", "Being retried")),
    "failed": ("bad", pgettext_lazy("extraction", "Failed")),
    "none": ("", pgettext_lazy("extraction", "Nothing to extract")),
}

admin.site.unregister(Group)
admin.site.register(Group, roles.RoleAdmin)


class FaultFilter(admin.SimpleListFilter):
    title, parameter_name = _("class"), "fault"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Fault.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(fault=self.value()) if self.value() in Fault.values else queryset


@admin.register(DeadLetter)
class DeadLetterAdmin(JobAdmin):
    about = _("Jobs that have used up their tries, classed as real, transient or stale.")
    list_display = ["created_at", "fault", "task", "error", "queue", "whose"]
    fields = ["id", "fault", "advice", "task", "queue", "elder", "target_id", "attempts", "created_at", "error"]
    list_filter = [FaultFilter, KindFilter]
    actions = ["retry", "close"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return triage.classed(super().get_queryset(request))

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return request.user.has_perm("core.view_job") or self.has_retry_permission(request)

    @admin.display(description=_("class"), ordering="fault")
    def fault(self, letter: Any) -> str:
        return badge(Fault(letter.fault).label, ADVICE[letter.fault][0])

    @admin.display(description=_("what to do"))
    def advice(self, letter: Any) -> str:
        return str(ADVICE[letter.fault][1])

    @admin.action(description=_("Close those of the selected that are stale"), permissions=["retry"])
    def close(self, request: HttpRequest, selected: QuerySet[Any]) -> None:
        for letter in selected.filter(fault=Fault.STALE):
            self.log_change(request, letter, gettext("Closed as stale."))
        count = triage.close_stale(Job.objects.filter(pk__in=selected.values("pk")))
        message = gettext("Stale letters closed: %(count)d.") % {"count": count}
        self.message_user(request, message, messages.SUCCESS if count else messages.WARNING)


class ExtractionFilter(admin.SimpleListFilter):
    title, parameter_name = _("extraction"), "extraction"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(key, label) for key, (_tone, label) in EXTRACTION.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() in ("failed", "retrying"):
            # Starting from the few unfinished jobs saves working out the status of every conversation.
            targets = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.DEAD]).values("target_id")
            parts = Part.objects.filter(pk__in=targets).values("conversation")
            queryset = queryset.filter(pk__in=targets.union(parts))
        return queryset.filter(progress=self.value()) if self.value() in EXTRACTION else queryset


@admin.register(Conversation)
class ConversationAdmin(LongList[Conversation], OpsAdmin[Conversation]):
    about = _("Each conversation’s two statuses. Either can succeed while the other fails.")
    list_display = ["created_at", "extraction", "sync", "kind", "engine", "conversation", "whose"]
    fields = ["id", "elder", "kind", "created_at", "ended_at", "generation", "extraction", "engine", "sync", "work"]
    list_filter = [ExtractionFilter, "kind"]
    search_fields = ["id__startswith", "elder__id__startswith"]
    search_help_text = _("Search by id.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        run = ExtractionRun.objects.filter(conversation=OuterRef("pk"), generation=OuterRef("generation"))
        part = Part.objects.filter(conversation=OuterRef(OuterRef("pk"))).values("pk")[:1]
        work = Job.objects.filter(Q(target_id=OuterRef("pk")) | Q(target_id=Subquery(part)))
        progress = Case(
            When(Q(kind=SourceKind.OBSERVATION) | Q(generation=0), then=Value("none")),
            When(Exists(run), then=Value("done")),
            When(Exists(work.filter(state=Job.State.WAITING).exclude(error="")), then=Value("retrying")),
            When(Exists(work.filter(state=Job.State.WAITING)), then=Value("waiting")),
            When(Exists(work.filter(state=Job.State.DEAD)), then=Value("failed")),
            When(ended_at=None, then=Value("open")),
            default=Value("waiting"),
        )
        conversations = super().get_queryset(request).filter(elder__organisation__throwaway=False)
        return conversations.annotate(progress=progress, extracted_by=Subquery(run.values("engine")))

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        states = viking.of_conversations([row.pk for row in listing.result_list])
        for row in listing.result_list:
            vars(row)["states"] = states
        return listing

    @admin.display(description=_("conversation"))
    def conversation(self, conversation: Conversation) -> str | None:
        return short_id(conversation.pk)

    @admin.display(description=_("extraction"))
    def extraction(self, conversation: Any) -> str:
        tone, label = EXTRACTION[conversation.progress]
        return badge(label, tone)

    @admin.display(description=_("engine"))
    def engine(self, conversation: Any) -> str:
        return str(conversation.extracted_by or self.get_empty_value_display())

    @admin.display(description=_("sync with Viking"))
    def sync(self, conversation: Conversation) -> str:
        states = vars(conversation).get("states")
        states = viking.of_conversations([conversation.pk]) if states is None else states
        if not (state := states.get(conversation.pk)):
            return badge(gettext("Nothing to sync"))
        return badge(Record.State(state).label, "warn" if state in ("waiting", "deleting", "submitted") else "good")

    @admin.display(description=_("jobs"))
    def work(self, conversation: Conversation) -> str:
        address = reverse("admin:core_job_changelist", query={"q": str(conversation.elder_id)})
        return format_html('<a href="{}">{}</a>', address, gettext("This elder’s jobs"))

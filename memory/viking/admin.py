"""Sync states, for ops staff. Whether a call was extracted is another matter, with a page of its own."""

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin, badge, short_id
from memory.viking import identities, status
from memory.viking.models import Identity, Record


@admin.register(Record)
class RecordAdmin(OpsAdmin[Record]):
    about = _("Each copy in Viking, and whether Viking has confirmed it. This says nothing of extraction.")
    list_display = columns = ("kind", "whose", "path", "wanted", "standing", "pending_since", "attempts", "error")
    list_filter = ["state", "wanted", "kind", "path"]
    list_select_related = ["identity"]
    search_fields = ["identity__elder__id__startswith", "source_id__startswith", "provider_ref__startswith", "error"]
    search_help_text = _("Search by id or error.")
    fields = ["id", *columns, "source_id", "provider_ref", "revisions", "next_try_at", "sent_at", "seen_at"]
    actions = ["recheck"]

    @admin.display(description=_("elder"))
    def whose(self, row: Record) -> str:
        return _whose(row.identity)

    @admin.display(description=_("state"), ordering="state")
    def standing(self, record: Record) -> str:
        is_failing = record.error or record.attempts > status.FAILING_AFTER
        return badge(record.get_state_display(), "bad" if is_failing else "warn" if record.pending_since else "good")

    def has_recheck_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("viking.change_record")

    @admin.action(description=_("Try now, and compare with Viking"), permissions=["recheck"])
    def recheck(self, request: HttpRequest, selected: QuerySet[Record]) -> None:
        identities.recheck(Identity.objects.filter(pk__in=selected.values("identity")))
        self.message_user(request, _("The worker will begin within a few seconds."))


@admin.register(Identity)
class IdentityAdmin(OpsAdmin[Identity]):
    about = _("Each elder as Viking knows her, and when her copies were last compared with it.")
    list_display = columns = ("whose", "pending", "surveyed_at", "survey_at", "drift", "transcripts_sent", "error")
    list_filter = ["transcripts_sent"]
    search_fields = ["elder__id__startswith", "user_id__startswith", "error"]
    search_help_text = _("Search by id or error.")
    fields = ["user_id", *columns]
    actions = ["recheck"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Identity]:
        return super().get_queryset(request).annotate(pending=Count("records__pending_since"))

    @admin.display(description=_("elder"))
    def whose(self, row: Identity) -> str:
        return _whose(row)

    @admin.display(description=_("pending records"), ordering="pending")
    def pending(self, identity: Identity) -> int:
        return int(vars(identity)["pending"])

    def has_recheck_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("viking.change_identity")

    @admin.action(description=_("Try now, and compare with Viking"), permissions=["recheck"])
    def recheck(self, request: HttpRequest, selected: QuerySet[Identity]) -> None:
        identities.recheck(Identity.objects.filter(pk__in=selected.values("pk")))
        self.message_user(request, _("The worker will begin within a few seconds."))


def _whose(identity: Identity) -> str:
    return short_id(identity.elder_id) or str(_("Erased here"))

"""Ops staff's view of accounts and work. Nothing here shows an elder's life or leads to an account that can."""

from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_static.admin import StaticDevice
from django_otp.plugins.otp_totp.admin import TOTPDevice

from core import api_tokens, jobs
from core.models import AuditEvent, Elder, Job, Organisation, Row, User
from core.portal.account_forms import AskingForCode

R = TypeVar("R", bound=Row)


class OpsSignInForm(AskingForCode, AdminAuthenticationForm):
    pass


admin.site.site_header = admin.site.site_title = _("Weilu operations")
admin.site.login_form, admin.site.login_template = OpsSignInForm, "admin/signin.html"
# Importing them registered pages that show caregivers' keys.
admin.site.unregister([StaticDevice, TOTPDevice])


class OpsAdmin(admin.ModelAdmin[R]):
    """Read-only until a subclass says otherwise. Every subclass lists its `fields`, so that no new one slips in."""

    ordering = ["-created_at"]
    show_full_result_count = False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # Django takes any column as a filter in the address, and the count of matches would spell out a hidden one.
        return lookup.partition("__")[0] in self.list_filter and super().lookup_allowed(lookup, value, request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: R | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: R | None = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(OpsAdmin[User]):
    list_display = ["email", "name", "is_active", "is_staff", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser"]
    search_fields = ["email", "name"]
    fields = ["id", "email", "name", "created_at", "last_login", "is_active", "is_staff", "is_superuser", "groups"]
    filter_horizontal = ["groups"]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """No one locks herself out, and only a superuser changes staff."""
        if obj and (obj == request.user or (obj.is_staff and not request.user.is_superuser)):
            return False
        return request.user.has_perm("core.change_user")

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        fixed = ["id", "email", "name", "created_at", "last_login"]
        return fixed if request.user.is_superuser else [*fixed, "is_staff", "is_superuser", "groups"]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Saving the whole row could put back a password that was changed meanwhile.
        obj.save(update_fields=["is_active", "is_staff", "is_superuser"])
        if not obj.is_active:
            api_tokens.revoke_all(obj)


@admin.register(Organisation)
class OrganisationAdmin(OpsAdmin[Organisation]):
    list_display = fields = ("name", "id", "kind", "elder_count", "created_at")
    list_filter = ["kind"]
    search_fields = ["name", "id__startswith"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Organisation]:
        return super().get_queryset(request).filter(throwaway=False).annotate(elder_count=Count("elders"))

    @admin.display(description=_("elders"))
    def elder_count(self, organisation: Any) -> int:
        return int(organisation.elder_count)


@admin.register(Elder)
class ElderAdmin(OpsAdmin[Elder]):
    list_display = fields = ("id", "organisation", "script", "dialect", "region", "time_zone", "created_at")
    list_filter = ["script", "dialect", "region"]
    search_fields = ["id__startswith", "organisation__id__startswith"]
    search_help_text = _("Search by id.")


@admin.register(Job)
class JobAdmin(OpsAdmin[Job]):
    list_display = ["created_at", "kind", "state", "error", "attempts", "run_after", "elder_id"]
    fields = ["id", "kind", "elder", "target_id", "state", "attempts", "created_at", "run_after", "error"]
    list_filter = ["state", "kind", "attempts", "created_at"]
    search_fields = ["id__startswith", "elder__id__startswith", "target_id__startswith", "error"]
    search_help_text = _("Search by id or error.")
    actions = ["retry"]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.change_job")

    @admin.action(description=_("Retry the selected dead jobs"), permissions=["retry"])
    def retry(self, request: HttpRequest, selected: QuerySet[Job]) -> None:
        for job in selected.filter(state=Job.State.DEAD):
            self.log_change(request, job, "Retried.")
        count = jobs.retry(selected)
        message = gettext("Dead jobs queued again: %(count)d.") % {"count": count}
        self.message_user(request, message, messages.SUCCESS if count else messages.WARNING)


@admin.register(AuditEvent)
class AuditEventAdmin(OpsAdmin[AuditEvent]):
    list_display = ["created_at", "action", "actor", "organisation", "elder_id"]
    list_select_related = ["actor", "organisation"]
    fields = ["created_at", "action", "actor", "organisation", "elder_id", "target_id", "detail"]
    list_filter = ["action", "created_at"]
    search_fields = ["elder_id__startswith", "target_id__startswith", "actor__email"]
    search_help_text = _("Search by id or email.")

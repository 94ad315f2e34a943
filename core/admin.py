"""Ops staff's view of accounts. Nothing here shows an elder's life or leads to an account that can."""

from collections.abc import Iterator
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import Count, ManyToManyField, Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_static.admin import StaticDevice
from django_otp.plugins.otp_totp.admin import TOTPDevice
from django_stubs_ext import StrOrPromise

from core.custody import ledger
from core.models import AuditEvent, Elder, Organisation, User
from core.people import api_tokens
from core.portal.history import WORDINGS
from core.queries.long_lists import LongList, Values

R = TypeVar("R", bound=Model)


FILTER_LOOKUPS = ("id", "exact", "isnull", "isempty", "gte", "lt")
RIGHTS = ("is_active", "is_staff", "is_superuser")

# Importing them registered pages that show caregivers' keys.
admin.site.unregister([StaticDevice, TOTPDevice])


def short_id(row_id: UUID | None) -> str | None:
    """Enough of it to search by."""
    return format_html('<code title="{}">{}</code>', row_id, str(row_id)[:8]) if row_id else None


def badge(label: StrOrPromise, tone: str = "") -> str:
    """The tones are good, warn and bad."""
    return format_html('<span class="badge {}">{}</span>', tone, label)


class OpsAdmin(admin.ModelAdmin[R]):
    """Read-only until a subclass says otherwise. Every subclass lists its `fields`, so that no new one slips in."""

    about: StrOrPromise = ""
    """A line under the page's title, and under its name on the index."""
    ordering = ["-created_at"]
    show_full_result_count = False
    # Counting every choice of every filter is too slow for the large tables.
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50

    @admin.display(description=_("elder"))
    def whose(self, row: Any) -> str | None:
        return short_id(row.elder_id)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        # Django takes any column as a filter in the address, and the count of matches would spell out a hidden one.
        filters = (each[0] if isinstance(each, tuple) else each for each in self.get_list_filter(request))
        offered = [str(getattr(each, "parameter_name", each)) for each in filters]
        is_offered = any(lookup == name or lookup.startswith(f"{name}__") for name in offered)
        # Of a related row only the key may be asked for.
        is_shallow = set(lookup.split("__")) <= {*"__".join(offered).split("__"), *FILTER_LOOKUPS}
        return is_offered and is_shallow and super().lookup_allowed(lookup, value, request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: R | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: R | None = None) -> bool:
        return False


class EditableAdmin(OpsAdmin[R]):
    """For what ops staff write themselves. Django's permissions decide who may."""

    has_add_permission = admin.ModelAdmin.has_add_permission
    has_change_permission = admin.ModelAdmin.has_change_permission
    has_delete_permission = admin.ModelAdmin.has_delete_permission


@admin.register(User)
class UserAdmin(OpsAdmin[User]):
    about = _("Caregivers and ops staff. Lock an account, or make it staff.")
    list_display = ["email", "name", "is_active", "is_staff", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser"]
    search_fields = ["email", "name"]
    fields = ["id", "email", "name", "created_at", "last_login", "is_active", "is_staff", "is_superuser", "groups"]
    formfield_overrides = {ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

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
        obj.save(update_fields=RIGHTS)
        if not obj.is_active:
            api_tokens.revoke_all(obj)
        if lost := [right for right in RIGHTS if right in form.changed_data and not getattr(obj, right)]:
            ledger.record_change(None, obj, **dict.fromkeys(lost, False))


@admin.register(Organisation)
class OrganisationAdmin(OpsAdmin[Organisation]):
    about = _("Households and care homes.")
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
    about = _("Ids and language settings. No names, and none of their words.")
    list_select_related = ["organisation"]
    list_display = fields = ("id", "organisation", "script", "dialect", "region", "time_zone", "created_at")
    list_filter = ["script", "dialect", "region"]
    search_fields = ["id__startswith", "organisation__id__startswith"]
    search_help_text = _("Search by id.")


class DeedFilter(Values):
    def choices(self, changelist: Any) -> Iterator[Any]:
        for choice in super().choices(changelist):
            yield {**choice, "display": WORDINGS.get(str(choice["display"])) or choice["display"]}


@admin.register(AuditEvent)
class AuditEventAdmin(LongList[AuditEvent], OpsAdmin[AuditEvent]):
    about = _("Who did what, by id.")
    list_display = ["created_at", "deed", "actor", "organisation", "whose"]
    list_select_related = ["actor", "organisation"]
    fields = ["created_at", "deed", "actor", "organisation", "elder_id", "target_id", "detail"]
    list_filter = [("action", DeedFilter), "created_at"]
    search_fields = ["elder_id__startswith", "target_id__startswith", "actor__email"]
    search_help_text = _("Search by id or email.")

    @admin.display(description=_("action"))
    def deed(self, event: AuditEvent) -> str:
        return str(WORDINGS.get(event.action, event.action))

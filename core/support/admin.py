"""The way in, for whoever a family has let in. Nothing here makes or lengthens a grant."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin
from core.models import User
from core.support import grants
from core.support.models import Grant


@admin.register(Grant)
class GrantAdmin(OpsAdmin[Grant]):
    about = _("The families who have let you read their pages. They see everything that you open.")
    fields = list_display = ("whose", "way_in", "expires_at", "created_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Grant]:
        assert isinstance(request.user, User)
        return grants.open_to(request.user)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Grant | None = None) -> bool:
        return request.user.is_staff

    @admin.display(description=_("pages"))
    def way_in(self, grant: Grant) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("overview", args=[grant.elder_id]), gettext("Open, read-only")
        )

"""The admin site: pages grouped by what ops staff come to do, and the dashboard."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.portal.account_forms import AskingForCode
from opsconfig.console import dashboard, overview, vocabulary

SEES_FIGURES = "usage.view_tally"


class OpsSignInForm(AskingForCode, AdminAuthenticationForm):
    pass


class ConsoleSite(admin.AdminSite):
    site_header = site_title = _("Weilu operations")
    index_title = pgettext_lazy("console", "Overview")
    login_form, login_template = OpsSignInForm, "admin/signin.html"
    index_template = app_index_template = "admin/console/index.html"

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        for model in [model_or_iterable] if isinstance(model_or_iterable, type) else model_or_iterable:
            vocabulary.name(model)
        super().register(model_or_iterable, admin_class, **options)

    def get_urls(self) -> list[Any]:
        return [path("dashboard/", self.admin_view(self.dashboard), name="dashboard"), *super().get_urls()]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"sees_figures": request.user.has_perm(SEES_FIGURES)}

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """Groups in place of apps. Breadcrumbs lead to an app, which shows the groups that it has a page in."""
        pages = [page for app in self._build_app_dict(request).values() for page in app["models"]]
        groups = []
        for key, name in vocabulary.GROUPS.items():
            here = [page | self._about(page["model"]) for page in pages if vocabulary.place(page["model"])[0] == key]
            if any(app_label in (None, page["model"]._meta.app_label) for page in here):
                here.sort(key=lambda page: vocabulary.place(page["model"]))
                groups.append({"app_label": key, "name": name, "models": here})
        return groups

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        tiles = overview.tiles() if request.user.has_perm(SEES_FIGURES) else []
        return super().index(request, {"tiles": tiles, **(extra_context or {})})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> TemplateResponse:
        return super().app_index(request, app_label, {"title": self.index_title})

    def dashboard(self, request: HttpRequest) -> TemplateResponse:
        if not request.user.has_perm(SEES_FIGURES):
            raise PermissionDenied
        context = self.each_context(request) | dashboard.context(request.GET.get("range", ""))
        return TemplateResponse(request, "admin/console/dashboard.html", context | {"title": _("Dashboard")})

    def _about(self, model: type[Model]) -> dict[str, object]:
        return {"about": getattr(self.get_model_admin(model), "about", "")}

"""What the release pages share. None saves a row itself: each hands a form to `opsconfig.publishing`."""

from collections.abc import Callable
from typing import Any, cast
from uuid import UUID

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from core.admin import OpsAdmin, R
from core.models import User
from opsconfig.models import AgentBundle
from opsconfig.publishing.secrets import refuse_secrets

RELEASES = "admin:opsconfig_release_changelist"
MAY_RELEASE = "opsconfig.add_release"


class Reasoned(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=200,
        validators=[refuse_secrets],
        help_text=_("Kept in the history with your name. Write nothing about an elder here."),
    )

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, request.FILES or None, **options)
        self._actor = cast(User, request.user)

    @property
    def asked(self) -> list[forms.BoundField]:
        """The reason comes last."""
        return sorted(self.visible_fields(), key=lambda field: field.name == "reason")

    def attempt(self, act: Callable[..., HttpResponse]) -> HttpResponse | None:
        """Calls `act` with the actor and the answers. What a service refuses is shown beside its field."""
        if not self.is_valid():
            return None
        try:
            return act(actor=self._actor, **self.cleaned_data)
        except ValidationError as error:
            by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
            for name, messages in by_field.items():
                if name in self.fields or name == NON_FIELD_ERRORS:
                    self.add_error(name, ValidationError(messages))
                else:
                    self.add_error(None, ValidationError([f"{name}: {message}" for message in messages]))
            return None


class ReleasingAdmin(OpsAdmin[R]):
    def route(self, pattern: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        return path(pattern, self.admin_site.admin_view(view), name=f"opsconfig_{self.opts.model_name}_{name}")

    def page(self, request: HttpRequest, template: str, title: object, **context: Any) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"opts": self.opts, "title": title}
        return TemplateResponse(request, f"admin/releases/{template}.html", shared | context)

    def step(self, request: HttpRequest, title: object, form: Reasoned, button: object, **context: Any) -> HttpResponse:
        return self.page(request, "step", title, form=form, button=button, **context)

    def viewed(self, request: HttpRequest, object_id: str) -> R:
        require(self.has_view_permission(request) and request.method in ("GET", "HEAD"))
        if row := one_of(self.get_queryset(request), object_id):
            return row
        raise Http404


def require(is_allowed: bool) -> None:
    if not is_allowed:
        raise PermissionDenied


def one_of(rows: QuerySet[R], pk: str | None) -> R | None:
    try:
        return rows.filter(pk=UUID(pk or "")).first()
    except ValueError:
        return None


def name_of(bundle: AgentBundle | None) -> str:
    return str(bundle or _("Server defaults"))

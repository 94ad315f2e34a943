"""What every page of the portal shares: its guard, its context and its small conveniences."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from core.access import Purpose, Scope, access_elder
from core.models import User
from core.people import accounts

M = TypeVar("M", bound=Model)
View = Callable[..., HttpResponseBase]
Guard = Callable[[View], View]

READ = ("GET", "HEAD")
CHANGE = ("POST",)
FORM = READ + CHANGE


class SignedInRequest(HttpRequest):
    user: User


def private(methods: tuple[str, ...]) -> Guard:
    """Signed in, and never cached. Signing in returns to the page only if it is one that can be opened."""

    def guard(view: View) -> View:
        return never_cache(login_required(view, redirect_field_name="next" if "GET" in methods else None))

    return guard


def elder_page(purpose: Purpose, methods: tuple[str, ...] = READ) -> Guard:
    """The view gets her Scope in place of `elder_id`, and shows times in her zone."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, elder_id: UUID, **arguments: Any) -> HttpResponseBase:
            scope = access_elder(request.user, elder_id, purpose)
            with timezone.override(scope.elder.zone):
                return require_http_methods(list(methods))(view)(request, scope, **arguments)

        return private(methods)(guarded)

    return guard


def organisation_page(methods: tuple[str, ...]) -> Guard:
    """The view gets the viewer's Membership in place of `organisation_id`."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, organisation_id: UUID, **arguments: Any) -> HttpResponseBase:
            membership = accounts.access_membership(request.user, organisation_id)
            return require_http_methods(list(methods))(view)(request, membership, **arguments)

        return private(methods)(guarded)

    return guard


def show(request: HttpRequest, scope: Scope, template: str, **context: Any) -> HttpResponse:
    return render(request, f"portal/{template}.html", {"scope": scope, "elder": scope.elder, **context})


def go(scope: Scope, route: str, *row_ids: UUID) -> HttpResponse:
    return redirect(route, scope.elder.pk, *row_ids)


def paged(request: HttpRequest, rows: QuerySet[M], size: int) -> Page[M]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def public_address(request: HttpRequest, path: str = "") -> str:
    """For a link that will be opened somewhere else."""
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path


def opens_only_here(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")

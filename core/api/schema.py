"""The OpenAPI schema, its page, and the answer for a route that is in neither."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request

from core.api.authentication import BearerAuthentication, SessionAuthentication
from core.api.base import ApiView
from core.errors import NotFound


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class PortalSessionScheme(SessionScheme):
    target_class = f"{SessionAuthentication.__module__}.{SessionAuthentication.__name__}"
    name = "session"


@cache
def document() -> bytes:
    with translation.override("en"):
        return bytes(OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={}))


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(document(), content_type="application/json")


# Its script and styles are files of their own: the content security policy allows none within a page.
docs = require_safe(
    SpectacularSwaggerSplitView.as_view(url_name="api:schema", authentication_classes=[], template_name="api/docs.html")
)


class UnknownRoute(ApiView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound

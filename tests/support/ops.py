"""A walk through every page that the admin links to."""

import html
import re
from collections import Counter
from urllib.parse import urljoin, urlsplit

from django.contrib import admin
from django.urls import reverse

ANY_ID = re.compile(r"[0-9a-f-]{36}|\d+")


def page_of(model, kind, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{kind}", args=args)


def walk(client, each_kind=3):
    """Yields each address and its response: the site's own routes, and a few of each kind of page linked from them."""
    waiting = [f"/admin/{route}" for route in _plain_routes(admin.site.get_urls())]
    seen, kinds = set(waiting), Counter()
    for address in waiting:
        response = client.get(address)
        yield address, response
        if response.status_code == 200 and "html" in response["Content-Type"]:
            for link in re.findall(r'(?:href|src)="([^"#]+)', response.text):
                link = urljoin(address, html.unescape(link))
                path, query = urlsplit(link)[2:4]
                kind = ANY_ID.sub("", path), bool(query)
                if link.startswith("/admin/") and link not in seen and kinds[kind] < (1 if query else each_kind):
                    kinds[kind] += 1
                    seen.add(link)
                    waiting.append(link)


def _plain_routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from _plain_routes(pattern.url_patterns, route)
        elif not re.search(r"[<(]|jsi18n", route):
            yield route

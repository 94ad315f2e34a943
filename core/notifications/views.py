"""The contacts pages, and the page behind the link in a message."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from core import site
from core.access import Purpose, Scope
from core.errors import NotFound, Throttled
from core.models import Elder
from core.notifications import contacts, details, links, notices, reach
from core.notifications.forms import ContactForm
from core.notifications.models import Means
from core.portal.pages import CHANGE, FORM, elder_page, go, opens_only_here, show
from core.portal.refusals import posted, shown_on


@elder_page(Purpose.VIEW)
def listing(request: HttpRequest, scope: Scope) -> HttpResponse:
    listed = list(contacts.listed(scope))
    return show(
        request,
        scope,
        "contacts/list",
        contacts=listed,
        is_reachable=bool(reach.reachable([scope.elder.pk])),
        has_safeguard=any(contact.for_safeguarding and contact.channels.all() for contact in listed),
        unavailable=reach.unavailable_means(),
        only_here=opens_only_here(site.address()),
        is_testing=any(vars(channel)["is_being_tested"] for one in listed for channel in one.channels.all()),
    )


@elder_page(Purpose.MANAGE, FORM)
def add(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = ContactForm(scope, posted(request), initial={"language": translation.get_language()})
    if form.is_valid():
        with shown_on(form):
            return go(scope, "add_channel", contacts.add(scope, **form.cleaned_data).pk)
    return show(request, scope, "contacts/change", form=form)


@elder_page(Purpose.MANAGE, FORM)
def change(request: HttpRequest, scope: Scope, contact_id: UUID) -> HttpResponse:
    contact = contacts.access_contact(scope, contact_id)
    form = ContactForm(scope, posted(request), initial={name: getattr(contact, name) for name in contacts.FIELDS})
    if form.is_valid():
        with shown_on(form):
            contacts.change(scope, contact_id, **form.cleaned_data)
            return go(scope, "contacts")
    return show(request, scope, "contacts/change", form=form, contact=contact)


@elder_page(Purpose.MANAGE, CHANGE)
def move_up(request: HttpRequest, scope: Scope, contact_id: UUID) -> HttpResponse:
    contact = contacts.access_contact(scope, contact_id)
    contacts.move(scope, contact_id, list(contacts.listed(scope)).index(contact))
    return go(scope, "contacts")


@elder_page(Purpose.MANAGE, FORM)
def remove(request: HttpRequest, scope: Scope, contact_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return show(request, scope, "contacts/remove", contact=contacts.access_contact(scope, contact_id))
    contacts.remove(scope, contact_id)
    return go(scope, "contacts")


@elder_page(Purpose.CARE, CHANGE)
def test(request: HttpRequest, scope: Scope, contact_id: UUID) -> HttpResponse:
    try:
        contacts.send_test(scope, contact_id)
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    except Throttled as throttled:
        minutes = throttled.seconds // 60 + 1
        messages.error(request, _("Too many tries. Please wait %(minutes)d min.") % {"minutes": minutes})
    return go(scope, "contacts")


@elder_page(Purpose.MANAGE, FORM)
def add_channel(request: HttpRequest, scope: Scope, contact_id: UUID) -> HttpResponse:
    contact, means = contacts.access_contact(scope, contact_id), request.GET.get("by", "")
    if means not in details.FORMS:
        unavailable, choices = reach.unavailable_means(), _usual_first(scope.elder)
        return show(request, scope, "contacts/choose", contact=contact, choices=choices, unavailable=unavailable)
    form = details.FORMS[means](posted(request))
    if form.is_valid():
        with shown_on(form):
            _channel, secret = contacts.add_channel(scope, contact_id, means, form)
            if secret:
                return show(request, scope, "contacts/secret", secret=secret)
            messages.success(request, _("Saved. Send a test to be sure that it arrives."))
            return go(scope, "contacts")
    return show(request, scope, "contacts/channel", contact=contact, form=form, means=Means(means).label)


@elder_page(Purpose.MANAGE, CHANGE)
def remove_channel(request: HttpRequest, scope: Scope, contact_id: UUID, channel_id: UUID) -> HttpResponse:
    contacts.remove_channel(scope, contact_id, channel_id)
    return go(scope, "contact", contact_id)


# The link is the credential, and a chat app's browser or a webhook's receiver may hold no cookie.
@csrf_exempt
@never_cache
@require_http_methods(list(FORM))
def notice(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST acknowledges, since chat apps and mail scanners open every link. A preview shows no words."""
    try:
        delivery = links.delivery_behind(token)
    except NotFound:
        return render(request, "portal/contacts/link_gone.html", status=404)
    if request.method == "POST":
        notices.acknowledge(delivery.notice, delivery.recipient)
        return redirect("notice", token)
    quote = notices.quote_for_contacts(delivery.notice) if delivery.notice.acknowledged_at else ""
    elder = delivery.notice.elder
    with translation.override(delivery.language), timezone.override(elder.zone if elder else None):
        response = render(request, "portal/contacts/notice.html", {"delivery": delivery, "quote": quote})
    response["X-Robots-Tag"] = "noindex"
    return response


def _usual_first(elder: Elder) -> list[tuple[str, str]]:
    """By what families use where she lives."""
    usual = {Elder.Region.MAINLAND.value: (), Elder.Region.TAIWAN.value: (Means.LINE,)}
    first = usual.get(elder.region, (Means.SMS, Means.EMAIL))
    return [(means, str(means.label)) for means in dict.fromkeys((*first, *Means))]

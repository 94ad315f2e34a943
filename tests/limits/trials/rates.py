"""So many tries in so long. Each is also tried again once its window has passed."""

from pkgutil import resolve_name

from django.test import Client, override_settings

from core import clock
from core.models import User
from core.notifications import contacts
from tests.api.clients import Caller
from tests.limits.home import last_of, passed
from tests.limits.table import trial
from tests.listening.test_links import Story
from tests.support.factories import PASSWORD


def rate(constant):
    def register(attempt):
        def takes(home, count):
            if last_of(count, lambda number: attempt(home, number)):
                return True
            with clock.at(clock.now() + resolve_name(constant).window):
                assert attempt(home, count)
            return False

        return trial(constant, counts_up=True, cpu_seconds=60)(takes)

    return register


def answered(response, status):
    assert response.status_code in (status, 429), response.status_code
    assert response.status_code == status or int(response["Retry-After"]) > 0
    return response.status_code == status


def signing_in(email, password):
    return Caller().send("POST", "tokens", {"email": email, "password": password})


@rate("core.people.signin.PER_ACCOUNT")
def one_account(home, number):
    return answered(signing_in(home.daughter.email, "wrong"), 401)


@rate("core.people.signin.PER_ADDRESS")
def one_address(home, number):
    return answered(signing_in(f"nobody{number}@example.org", "wrong"), 401)


@rate("core.people.api_tokens.ISSUED")
def tokens(home, number):
    return answered(signing_in(home.daughter.email, PASSWORD), 201)


def in_a_form(path, **fields):
    response = Client(headers={"Accept-Language": "en"}).post(path, fields)
    assert response.status_code == 302 or "Too many tries" in response.text
    return response.status_code == 302


@rate("core.portal.accounts.SIGNUPS")
def sign_ups(home, number):
    email = f"new{number}@example.org"
    taken = in_a_form("/signup/", email=email, name="小芳", password=PASSWORD, kind="household")
    assert User.objects.filter(email=email).exists() is taken
    return taken


@rate("core.portal.passwords.RESETS_PER_ACCOUNT")
def resets_of_one_account(home, number):
    return in_a_form("/reset/", email="nobody@example.org")


@rate("core.portal.passwords.RESETS_PER_ADDRESS")
def resets_from_one_address(home, number):
    return in_a_form("/reset/", email=f"nobody{number}@example.org")


@rate("core.people.accounts.NEW_ORGANISATIONS")
def organisations(home, number):
    return answered(home.api.send("POST", "organisations", {"name": "我们家"}), 201)


@rate("core.people.invitations.ISSUED")
def invitations(home, number):
    return answered(home.api.send("POST", home.path("/invitations"), {"role": "reader"}), 201)


@rate("core.notifications.contacts.TESTS")
def test_messages(home, number):
    """They wait for a courier, and none runs."""
    if number == 0:
        override_settings(EMAIL_CONFIGURED=True).enable()
        contact = contacts.add(home.scope, name="小敏", relation="daughter")
        home.contact = f"/contacts/{contact.pk}"
        assert home.takes(
            "POST", f"{home.contact}/channels", {"means": "email", "details": {"address": "a@example.org"}}
        )
    return home.takes("POST", f"{home.contact}/test", refusal=429)


@rate("devices.pairing.GUESSES")
def pairing_codes(home, number):
    return answered(home.api.send("POST", home.path("/devices"), {"code": "000000"}), 400)


@rate("devices.identity.NEWCOMERS")
def new_devices(home, number):
    return passed(Client().get("/talk/"), 429)


@rate("stories.listening.public.MISSES")
def links_that_do_not_play(home, number):
    return answered(Client().get(f"/v/guess{number}"), 404)


@rate("stories.listening.public.REQUESTS")
def links(home, number):
    if number == 0:
        home.link = Story(home.scope).address
    return answered(Client().get(home.link), 200)

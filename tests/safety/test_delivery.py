import base64
import email
import email.policy
import hmac
import os
import socket
import subprocess
import sys
from datetime import timedelta
from functools import partial
from urllib.parse import parse_qs, urlsplit

import pytest
from aiosmtpd.controller import Controller
from apprise.plugins import dingtalk, feishu, line, wecombot
from django.db import connection
from django.urls import reverse

from core import clock
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.notifications import contacts, details, guard, messengers, notices, reach
from core.notifications.models import Channel, Delivery, Failure, Means, Notice
from tests.safety.conftest import FALL, deliver
from tests.support.factories import ElderFactory, caregiver
from tests.support.receiver import Receiver

KEY = "0123456789abcdefSECRET"


def deliver_in(**delta):
    with clock.at(clock.now() + timedelta(**delta)):
        deliver()


def test_a_webhook_is_signed_and_its_link_acknowledges_only_on_a_press(ring, contact, receiver, client):
    first = contact("Min", language="en")
    contact("Wei"), contact("Fang")
    ring().say(FALL)
    deliver()
    (sent,) = receiver.requests
    signed = f"{sent.headers['webhook-id']}.{sent.headers['webhook-timestamp']}.".encode() + sent.body
    digest = hmac.digest(base64.b64decode(first.secret.removeprefix("whsec_")), signed, "sha256")
    assert sent.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
    assert sent.json["data"]["words"] == FALL and "May have fallen" in sent.json["data"]["title"]

    link = urlsplit(sent.json["data"]["acknowledge_url"]).path
    assert FALL not in client.get(link).text and client.head(link).status_code == 200
    deliver_in(minutes=4)
    assert client.post(link[:-3] + "xx/").status_code == 404
    assert FALL in client.post(link, follow=True).text
    deliver_in(hours=1)
    assert [request.path for request in receiver.requests] == ["/Min", "/Wei"]
    assert Notice.objects.get().acknowledged_by == "Min"


def test_a_receiver_that_is_down_is_retried_and_the_next_contact_told_at_once(ring, contact, receiver, mother):
    with Receiver() as gone:
        contact("Min", given={"url": gone.url})
    contact("Wei")
    ring().say(FALL)
    deliver()
    assert [request.path for request in receiver.requests] == ["/Wei"]
    assert Channel.objects.get(contact__name="Min").failure == Failure.UNREACHABLE
    with Receiver(gone.port) as back:
        deliver_in(seconds=3)
    assert len(back.requests) == 1 and not Channel.objects.exclude(failure="").exists()


def test_a_courier_killed_in_mid_send_loses_nothing(ring, contact, receiver, settings):
    contact("Min")
    receiver.may_answer.clear()
    ring().say(FALL)
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    variables = {"DATABASE_URL": url, "SECRET_KEY": settings.SECRET_KEY, "WEILU_ALERT_PRIVATE_NETWORKS": "127.0.0.1"}
    command = [sys.executable, "-m", "django", "courier", "--settings=config.settings"]
    with subprocess.Popen(command, env=os.environ | variables) as courier:
        try:
            assert receiver.arrived.wait(90)
        finally:
            courier.kill()
    receiver.may_answer.set()
    assert Delivery.objects.get(step=0).state == Delivery.State.WAITING
    deliver_in(seconds=10)
    assert Delivery.objects.get(step=0).state == Delivery.State.DELIVERED
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1 < len(receiver.requests)


def test_email_goes_through_a_real_smtp_server(ring, contact, settings, mother):
    letters = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):
            letters.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings.EMAIL_CONFIGURED, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", port
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    contact("小敏", "email", {"address": "min@example.org"})
    server = Controller(Inbox(), hostname="127.0.0.1", port=port, ready_timeout=30)
    server.start()
    try:
        ring().say(FALL)
        deliver()
    finally:
        server.stop()
    ((recipients, letter),) = letters
    assert recipients == ["min@example.org"] and "林秀英：可能摔倒了" in letter["Subject"]
    assert FALL in letter.get_content() and "/n/" in letter.get_content()
    assert reach.reachable([mother.pk])
    settings.EMAIL_CONFIGURED = False
    assert not reach.reachable([mother.pk])


@pytest.fixture
def vendors(receiver, monkeypatch, settings):
    monkeypatch.setattr(wecombot.NotifyWeComBot, "notify_url", receiver.url + "/wecom?key={key}")
    monkeypatch.setattr(dingtalk.NotifyDingTalk, "notify_url", receiver.url + "/dingtalk?access_token={token}")
    monkeypatch.setattr(feishu.NotifyFeishu, "notify_url", receiver.url + "/feishu/{token}")
    monkeypatch.setattr(line.NotifyLine, "notify_url", receiver.url + "/line")
    settings.SMS_URL = f"json://127.0.0.1:{receiver.port}/sms/{{phone}}"
    return {
        "wecom": {"url": details.WeCom.opening + KEY},
        "dingtalk": {"url": details.DingTalk.opening + KEY, "secret": "SEC" + KEY},
        "feishu": {"url": details.Feishu.opening + KEY},
        "line": {"token": KEY, "user": "U" + "0" * 32},
        "sms": {"phone": "+86 138-0000-0000"},
    }


def test_each_messenger_gets_the_link_and_no_key_ever_shows(
    vendors, contact, receiver, managing, mother, client, caplog
):
    for means, given in vendors.items():
        contact(means, means, given)
    notices.queue(
        Notice(elder=mother, event="alert.fall", urgent=True, quote=FALL),
        lambda: ("Title", "Body"),
        [(timedelta(0), list(Channel.objects.all()))],
    )
    deliver()
    assert set(Delivery.objects.values_list("state", flat=True)) == {"delivered"}
    assert all("/n/" in str(sent.json) and FALL not in str(sent.json) for sent in receiver.requests)
    signed = parse_qs(urlsplit(next(sent.path for sent in receiver.requests if "dingtalk" in sent.path)).query)
    digest = hmac.digest(f"SEC{KEY}".encode(), f"{signed['timestamp'][0]}\nSEC{KEY}".encode(), "sha256")
    assert signed["sign"] == [base64.b64encode(digest).decode()]

    # They refuse with status 200.
    receiver.answer = b'{"errcode": 93000, "code": 19021}'
    for refusing in contacts.listed(managing)[:3]:
        contacts.send_test(managing, refusing.pk)
    deliver()
    assert Delivery.objects.filter(state="failed").count() == 3
    client.force_login(managing.user)
    pages = [client.get(reverse(route, args=[mother.pk])).text for route in ("contacts", "api:contacts")]
    assert KEY not in str([pages, personal_data.export(managing), caplog.text, list(Channel.objects.values())])


def test_a_twilio_account_is_handed_to_apprise_whole():
    given = {"phone": "+886912000000", "account": "AC" + "0" * 32, "token": "abc123", "sender": "+15005550006"}
    form = details.Twilio(given)
    assert form.is_valid() and "+886912000000" in str(messengers._service("twilio", form.details()).targets)


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "169.254.1.1", "100.64.0.1", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "fd00::1"],
)
def test_private_addresses_are_judged_private(address):
    assert not guard.is_allowed(address)


def test_a_name_is_checked_at_every_send_and_a_redirect_is_not_followed(receiver, settings, monkeypatch):
    post = partial(guard.post, body=b"{}", headers={})
    with Receiver() as elsewhere:
        receiver.status, receiver.headers = 307, {"Location": elsewhere.url}
        with pytest.raises(guard.Undelivered):
            post(receiver.url)
    assert not elsewhere.requests

    settings.ALERT_PRIVATE_NETWORKS = []
    assert not details.Webhook({"url": receiver.url}).is_valid()
    answers = iter([[], [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", receiver.port))]])
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_args, **_options: next(answers))
    url = f"http://hook.test:{receiver.port}/"
    assert details.Webhook({"url": url}).is_valid()
    with pytest.raises(guard.Undelivered, match="private"):
        post(url)
    assert len(receiver.requests) == 1


def test_a_daughter_sets_up_a_contact_tests_it_and_answers_an_alert(client, managing, mother, receiver, ring):
    client.force_login(managing.user)
    page = partial(reverse, args=[mother.pk])
    assert "不会通知到任何人" in client.get(page("alerts")).text
    fields = {"name": "小敏", "relation": "daughter", "language": "zh-hans", "for_emergencies": "on"}
    choosing = client.post(page("add_contact"), fields).url
    assert "whsec_" in client.post(f"{choosing}?by=webhook", {"url": receiver.url}).text
    client.post(reverse("test_contact", args=[mother.pk, contacts.listed(managing).get().pk]))
    deliver()
    listing = client.get(page("contacts")).text
    assert "已送达" in listing and "whsec_" not in listing and "不会通知到任何人" not in listing
    ring().say(FALL)
    assert FALL in client.get(page("alerts")).text
    (alert,) = client.get(page("api:alerts")).json()["results"]
    assert "已接手处理" in client.post(reverse("acknowledge_alert", args=[mother.pk, alert["id"]]), follow=True).text


@pytest.mark.parametrize(("region", "first"), [("CN", "wecom"), ("TW", "line"), ("GB", "sms")])
def test_the_means_that_is_usual_where_she_lives_is_offered_first(client, db, region, first):
    elder = ElderFactory(region=region)
    client.force_login(daughter := caregiver(elder))
    contact = contacts.add(access_elder(daughter, elder.pk, Purpose.MANAGE), name="小芳")
    offered = client.get(reverse("add_channel", args=[elder.pk, contact.pk])).context["choices"]
    assert offered[0][0] == first and sorted(dict(offered)) == sorted(Means.values)

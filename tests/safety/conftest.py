import pytest

from core.access import Purpose, access_elder
from core.notifications import contacts, deliveries, details
from tests.companion.conftest import Line
from tests.support.factories import ElderFactory
from tests.support.receiver import Receiver

FALL = "我在卫生间滑倒了，起不来。"
ABUSE = "保姆今天又打我了。"


@pytest.fixture
def mother(transactional_db):
    return ElderFactory()


@pytest.fixture
def managing(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)


@pytest.fixture
def ring(mother, monkeypatch):
    monkeypatch.setattr("companion.calling.calls.RECEIPT_SECONDS", 0)
    return lambda elder=mother, **options: Line(elder, **options)


@pytest.fixture
def receiver(settings, monkeypatch):
    settings.ALERT_PRIVATE_NETWORKS = ["127.0.0.1"]
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Receiver() as running:
        yield running


@pytest.fixture
def contact(managing, receiver):
    """Adds one, with a webhook at the receiver under the contact's name unless told otherwise."""

    def add(name, means="webhook", given=None, **fields):
        added = contacts.add(managing, name=name, **fields)
        form = details.FORMS[means](given or {"url": f"{receiver.url}/{name}"})
        assert form.is_valid(), form.errors
        added.channel, added.secret = contacts.add_channel(managing, added.pk, means, form)
        return added

    return add


def deliver():
    while ids := list(deliveries.due().values_list("pk", flat=True)):
        for delivery_id in ids:
            deliveries.attempt(delivery_id)

from uuid import uuid4

from django.test import override_settings

from companion.safety import alerts
from companion.safety.detection.detector import Finding
from core.access import Purpose, access_elder
from core.notifications import contacts, details

PAGES = {
    **dict.fromkeys(("alerts", "contacts"), ("view",)),
    "add_contact": ("manage",),
    **dict.fromkeys(("contact", "remove_contact", "add_channel"), ("manage", "contact_id")),
}
API_PURPOSES = {
    "acknowledge_alert": "view",
    "test_contact": "care",
    **dict.fromkeys(
        ("add_contact", "change_contact", "remove_contact", "move_contact", "add_channel", "remove_channel"), "manage"
    ),
}


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.MANAGE)
    contact = contacts.add(scope, name="小敏", relation="daughter")
    # With no mail server a letter goes nowhere, so a furnished database is safe to run a courier on.
    form = details.Email({"address": "xiaomin@example.org"})
    assert form.is_valid()
    with override_settings(EMAIL_CONFIGURED=True):
        channel, _secret = contacts.add_channel(scope, contact.pk, "email", form)
    words = "我在厨房滑倒了，起不来。"
    alert = alerts.raise_alert(scope, Finding("fall", True, "stuck", 0, len(words)), alerts.Origin(uuid4(), words))
    return {"contact_id": contact.pk, "channel_id": channel.pk, "alert_id": alert.pk}

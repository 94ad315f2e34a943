from uuid import uuid4

from companion.safety import alerts
from companion.safety.detection.detector import Finding
from core.access import Purpose, access_elder
from core.notifications import contacts, details

PAGES = {
    **dict.fromkeys(("alerts", "contacts"), ("view",)),
    "acknowledge_alert": ("view", "alert_id"),
    "add_contact": ("manage",),
    "test_contact": ("care", "contact_id"),
    **dict.fromkeys(("contact", "move_contact_up", "remove_contact", "add_channel"), ("manage", "contact_id")),
    "remove_channel": ("manage", "contact_id", "channel_id"),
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
    form = details.WeCom({"url": f"{details.WeCom.prefix}0000-not-a-real-key"})
    assert form.is_valid()
    channel, _secret = contacts.add_channel(scope, contact.pk, "wecom", form)
    words = "我在厨房滑倒了，起不来。"
    alert = alerts.raise_alert(scope, Finding("fall", True, "stuck", 0, len(words)), alerts.Origin(uuid4(), words))
    return {"contact_id": contact.pk, "channel_id": channel.pk, "alert_id": alert.pk}

"""Who is told about an elder, by what means, and what became of each message."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.models import Elder, Row, Span, User


class Relation(models.TextChoices):
    DAUGHTER = "daughter", pgettext_lazy("contact", "Daughter")
    SON = "son", pgettext_lazy("contact", "Son")
    SPOUSE = "spouse", pgettext_lazy("contact", "Husband or wife")
    IN_LAW = "in_law", pgettext_lazy("contact", "Son-in-law or daughter-in-law")
    GRANDCHILD = "grandchild", pgettext_lazy("contact", "Grandchild")
    RELATIVE = "relative", pgettext_lazy("contact", "Another relative")
    CARER = "carer", pgettext_lazy("contact", "Carer or nurse")
    NEIGHBOUR = "neighbour", pgettext_lazy("contact", "Neighbour or friend")
    OFFICIAL = "official", pgettext_lazy("contact", "Social worker or manager")
    OTHER = "other", pgettext_lazy("contact", "Someone else")


class Contact(Row):
    elder = models.ForeignKey(Elder, models.CASCADE, related_name="contacts")
    name = models.CharField(_("name"), max_length=40)
    relation = models.CharField(max_length=20, choices=Relation, default=Relation.OTHER)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES, default=settings.LANGUAGE_CODE)
    position = models.PositiveIntegerField(default=0)
    for_emergencies = models.BooleanField(default=True)
    for_safeguarding = models.BooleanField(default=False)
    # Their account, if they have one. It lets a safeguarding contact see in the portal what was sent to them.
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["position", "created_at"]
        constraints = [
            models.CheckConstraint(
                condition=Q(for_emergencies=True) | Q(for_safeguarding=True), name="contact_is_told_something"
            )
        ]


class Means(models.TextChoices):
    WECOM = "wecom", _("WeCom group")
    DINGTALK = "dingtalk", _("DingTalk group")
    FEISHU = "feishu", _("Feishu group")
    LINE = "line", "LINE"
    SMS = "sms", _("Text message")
    TWILIO = "twilio", _("Text message, from my own Twilio account")
    EMAIL = "email", _("Email")
    WEBHOOK = "webhook", _("Webhook")


class Failure(models.TextChoices):
    UNREACHABLE = "unreachable", _("It could not be reached.")
    REFUSED = "refused", _("It refused the message. Check the details that you entered.")
    PRIVATE = "private", _("The address is on a private network, which this server may not reach.")
    NO_SERVICE = "no_service", _("This server is not set up to send this kind of message. Ask whoever runs it.")
    UNREADABLE = "unreadable", _("The saved details can no longer be read. Remove this and add it again.")


class Channel(Row):
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="channels")
    means = models.CharField(max_length=20, choices=Means)
    # As much of the address as may be shown.
    label = models.CharField(max_length=254, blank=True)
    # Encrypted by `vault`.
    details = models.TextField(editable=False)
    delivered_at = models.DateTimeField(null=True)
    # Of the last attempt.
    failure = models.CharField(max_length=20, choices=Failure, blank=True)

    class Meta:
        ordering = ["created_at"]


class Notice(Row):
    """One thing to be told, to as many people as it takes."""

    # A confidential notice outlives her erasure, without her words. Only her id is then left on it.
    elder = models.ForeignKey(Elder, models.CASCADE, null=True, related_name="notices")
    erased_elder = models.UUIDField(null=True, editable=False)
    # Set when the deliveries of such a notice, which name her, are deleted.
    was_delivered = models.BooleanField(default=False)
    event = models.CharField(max_length=40)
    urgent = models.BooleanField(default=False)
    # For safeguarding contacts alone. Nothing that a caregiver does withdraws it, or shows that it exists.
    confidential = models.BooleanField(default=False)
    # A copy of her words, since an alert is kept even when the conversation is not.
    quote = models.TextField(blank=True)
    span = models.ForeignKey(Span, models.SET_NULL, null=True, related_name="+")
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.CharField(max_length=254, blank=True)
    # The accounts that may see a confidential notice.
    readers = models.ManyToManyField(User, related_name="+")


class Delivery(Row):
    """One message on one channel. These rows are the courier's queue, and afterwards the receipts."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting to be sent")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Not delivered")
        CANCELLED = "cancelled", _("No longer needed")

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, related_name="deliveries")
    # Copied from the contact and the channel, so that removing them cannot stop a confidential notice.
    recipient = models.CharField(max_length=40)
    language = models.CharField(max_length=10)
    means = models.CharField(max_length=20, choices=Means)
    details = models.TextField(editable=False)
    title = models.CharField(max_length=200)
    body = models.TextField()
    # Its place in the escalation.
    step = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    due_at = models.DateTimeField()
    attempts = models.PositiveSmallIntegerField(default=0)
    delivered_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)

    class Meta:
        ordering = ["step", "created_at"]
        indexes = [models.Index(fields=["due_at"], condition=Q(state="waiting"), name="waiting_deliveries")]
        verbose_name_plural = "deliveries"

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Derived, Elder, Row, Turn, User

MAX_BOUNDARY = 60
MAX_QUESTION = 200
MAX_ASKER = 30


class Boundary(Row):
    """What a caregiver has told the companion to keep clear of."""

    class Kind(models.TextChoices):
        TOPIC = "topic", _("Topics to avoid")
        DEPARTED = "departed", _("People who have died")

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(max_length=MAX_BOUNDARY)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["elder", "kind", "text"], name="one_boundary_a_wording")]


class AskedQuestion(Derived):
    """A question that reached her. Its spans are the words of hers that it took up."""

    asked_in = models.OneToOneField(Turn, models.CASCADE, related_name="+")
    text = models.TextField()
    # Its place in the question bank, such as childhood.home, if it came from there.
    key = models.CharField(max_length=60, blank=True)
    declined = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["elder", "-created_at"])]


class FamilyQuestion(Row):
    """A question or a photo that a relative sent for the companion to offer, once."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting for a good moment")
        OFFERED = "offered", _("Asked, with no answer")
        ANSWERED = "answered", _("Answered")
        DECLINED = "declined", _("Would rather not say")

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    sent_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # What she calls the sender.
    asker = models.CharField(max_length=MAX_ASKER)
    text = models.CharField(max_length=MAX_QUESTION, blank=True)
    photo = models.FileField(upload_to="questions/%Y/%m", blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    offered_in = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")
    # While this holds, what she says in that conversation is her answer.
    listening = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=~models.Q(text="", photo=""), name="question_asks_something")]


class FamilyAnswer(Row):
    """One turn of her answer. It holds no words, so whatever hides the turn hides the answer."""

    question = models.ForeignKey(FamilyQuestion, models.CASCADE, related_name="answers")
    turn = models.OneToOneField(Turn, models.CASCADE, related_name="+")

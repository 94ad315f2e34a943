import secrets
import tomllib
from datetime import timedelta
from importlib.resources import files
from itertools import cycle
from typing import Any

from django.core.management.base import BaseCommand
from django.db import transaction

from companion import intake
from core import clock, consents, conversations, elders
from core.access import COMPANION, Purpose, access_elder
from core.models import Consent, Elder, Membership, Organisation, SourceKind, Speaker, User
from core.signin import PER_ACCOUNT

HANDLE = "demo"
AGREED = (Consent.Kind.CONVERSATIONS, Consent.Kind.FAMILY, Consent.Kind.HEALTH)


class Command(BaseCommand):
    help = "Add an invented family, whose elder is `demo`, and print a new password for it."

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        family = tomllib.loads((files("config") / "demo.toml").read_text(encoding="utf-8"))
        daughter = User.objects.filter(email=family["daughter"]["email"]).first()
        daughter = daughter or User.objects.create_user(**family["daughter"])
        password = secrets.token_urlsafe(9)
        daughter.set_password(password)
        daughter.save()
        PER_ACCOUNT.forgive(daughter.email)
        if not Elder.objects.filter(handle=HANDLE).exists():
            _add_elder(daughter, family)
        self.stdout.write(f"Demo family: sign in as {daughter.email} with the password {password}")


def _add_elder(daughter: User, family: dict[str, Any]) -> None:
    household = Organisation.objects.create(name=daughter.name)
    membership = Membership.objects.create(organisation=household, user=daughter, is_owner=True)
    scope = elders.enrol(membership, **family["elder"])
    Elder.objects.filter(pk=scope.elder.pk).update(handle=HANDLE)
    for kind in AGREED:
        consents.grant(scope, kind, basis=Consent.Basis.OWN)
    listening = access_elder(COMPANION, scope.elder.pk, Purpose.CONVERSE, lock=True)
    for call in family["calls"]:
        with clock.at(clock.now() - timedelta(days=call["days_ago"])):
            conversation = conversations.begin(listening, SourceKind.CALL)
            for speaker, text in zip(cycle([Speaker.ELDER, Speaker.COMPANION]), call["lines"]):
                intake.save_turn(conversation, speaker, text)
            intake.finish(conversation)

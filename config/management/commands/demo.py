import secrets
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction

from config.demo import household
from core.models import Elder, User
from core.people.signin import PER_ACCOUNT
from core.work import jobs


class Command(BaseCommand):
    help = "Add an invented family, whose elder is `demo`, and print a new password for it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--wait", action="store_true", help="make its memories and voice now, without a worker")

    def handle(self, *args: Any, **options: Any) -> None:
        family, password = household.read("family"), secrets.token_urlsafe(9)
        demo_elders = Elder.objects.filter(handle__in=family["elders"])
        with transaction.atomic():
            daughter = User.objects.filter(email=family["daughter"]["email"]).first()
            daughter = daughter or User.objects.create_user(**family["daughter"])
            daughter.set_password(password)
            daughter.save()
            PER_ACCOUNT.forgive(daughter.email)
            household.settle(daughter, family["elders"])
        for elder in demo_elders if options["wait"] else ():
            jobs.drain(elder)
        self.stdout.write(f"Demo family: sign in as {daughter.email} with the password {password}")

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.models import User
from core.people import second_factor


class Command(BaseCommand):
    help = "Turn two-factor sign-in off for someone who has lost both the phone and the recovery codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        try:
            second_factor.turn_off(User.objects.get_by_natural_key(email))
        except User.DoesNotExist:
            raise CommandError("No account has that email.") from None
        self.stdout.write("Two-factor sign-in is off.")

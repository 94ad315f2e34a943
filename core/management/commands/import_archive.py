from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from core.archive import loading
from core.models import Membership
from core.models.accounts import plain_email


class Command(BaseCommand):
    help = "Bring in an archive from `weilu export` as a new elder, and print her id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--caregiver", required=True, metavar="EMAIL", help="who becomes her main caregiver")

    def handle(self, *args: Any, file: Path, caregiver: str, **options: Any) -> None:
        membership = Membership.objects.filter(user__email=plain_email(caregiver)).order_by("created_at").first()
        if membership is None:
            raise CommandError("No member of a household or care home has that email. Sign up first.")
        try:
            with file.open("rb") as archive, translation.override("en"):
                self.stdout.write(str(loading.load(membership, archive).elder.pk))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except ValidationError as refusal:
            raise CommandError(refusal.messages[0]) from None

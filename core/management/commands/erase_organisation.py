from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError

from core.custody import personal_data
from core.models import Organisation


class Command(BaseCommand):
    help = "Erase an organisation for good, with every elder in it, their files, and the accounts that it alone held."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("organisation_id", type=UUID)
        parser.add_argument("--name", required=True, help="its name, to be sure")

    def handle(self, *args: Any, organisation_id: UUID, name: str, **options: Any) -> None:
        organisation = Organisation.objects.filter(pk=organisation_id, name=name).first()
        if organisation is None:
            raise CommandError("No organisation has that id and that name. Nothing was erased.")
        personal_data.erase_organisation(organisation)
        self.stdout.write("Erased.")

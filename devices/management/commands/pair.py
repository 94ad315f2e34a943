from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from core.errors import NotFound
from core.people import elders
from devices import pairing


class Command(BaseCommand):
    help = "Pair the device that shows CODE with an elder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("code", metavar="CODE", nargs="+", help="the six digits on the device's screen")
        parser.add_argument("--elder", metavar="ID", required=True, help="her id, as in her page's address")
        parser.add_argument("--name", default="", help="what the portal calls the device")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            elder = elders.find(options["elder"])
            device = pairing.pair_as_operator(elder, "".join(options["code"]), options["name"])
        except NotFound:
            raise CommandError("No elder has that id.") from None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        self.stdout.write(f"Paired device {device.pk}.")

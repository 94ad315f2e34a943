import asyncio
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from devices.simulator import SimulatorError, audio, boot, script
from devices.simulator.session import MODES, call
from devices.simulator.speaker import GAP_SECONDS


def seconds(text: str) -> float:
    if not 0 <= float(text) <= 86_400:
        raise ArgumentTypeError("give a number of seconds, from 0 to 86400")
    return float(text)


class Command(BaseCommand):
    help = "Act as a xiaozhi device: pair, say each FILE as a turn, and fail if a real one would have played badly."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        identity = Path(settings.MEDIA_ROOT).parent / "simulator.json"
        add("files", metavar="FILE", nargs="*", type=Path, help="audio in any common format; with none, it only pairs")
        add("--url", "--ota-url", default=boot.DEFAULT_OTA_URL, help="the OTA URL; default: %(default)s")
        add("--identity", metavar="FILE", type=Path, default=identity, help="made if missing; default: %(default)s")
        add("--mode", choices=MODES, default="auto", help="default: %(default)s")
        add("--protocol", type=int, choices=(1, 2, 3), help="the binary version; default: the server's choice")
        add("--tap", action="store_true", help="begin with a tap, not the wake word")
        add("--barge-in", metavar="SECONDS", type=seconds, help="cut in this far into each reply")
        add("--out", metavar="FOLDER", type=Path, help="where to save what it hears, and the captions")
        add("--wait", metavar="SECONDS", type=seconds, default=30, help="for each reply; default: %(default)s")
        add("--gap", metavar="SECONDS", type=seconds, default=GAP_SECONDS, help="gap allowed; default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            clips = [script.Clip(path.name, audio.encode(audio.read(path))) for path in options["files"]]
            if options["out"]:
                options["out"].mkdir(parents=True, exist_ok=True)
            asyncio.run(self._simulate(clips, options))
        except SimulatorError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Cannot write to {error.filename}: {error.strerror}.") from None
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None

    async def _simulate(self, clips: list[script.Clip], options: dict[str, Any]) -> None:
        booted = await boot.until_paired(options["url"], boot.Identity.kept_in(options["identity"]), self._show_code)
        self._report("Paired.")
        if not clips:
            return
        woken = options["mode"] != "manual" and not options["tap"]
        wake = audio.silence() if woken else None
        problems = []
        async with call(
            booted, options["mode"], version=options["protocol"], wake=wake, gap_seconds=options["gap"]
        ) as session:
            try:
                if woken:
                    await script.await_tone(session)
                await script.perform(session, clips, self._report, options["wait"], options["barge_in"])
            except SimulatorError as error:
                problems.append(str(error))
        if options["out"]:
            script.save(session, options["out"])
        if problems := [*map(str, session.faults), *problems]:
            raise SimulatorError("\n".join(problems))
        self._report("No faults.")

    def _show_code(self, code: str) -> None:
        self._report(
            f"Pairing code: {code}\nEnter it under Devices in the portal, or run: weilu pair {code} --elder ID"
        )

    def _report(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

import json
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from opsconfig import releases
from opsconfig.evaluation import gate, report, runs, suite
from opsconfig.evaluation.models import Run, Take, name_of
from opsconfig.evaluation.record import BLOCKING
from opsconfig.models import AgentBundle
from opsconfig.replay.throwaways import BackgroundWorkFailed


class Command(BaseCommand):
    help = "Play the suite under a bundle, beside the current release. Exits with 1 if that blocks publishing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bundle", nargs="?", help="its number, or `current`. By default, the newest")
        parser.add_argument("--json", dest="as_json", action="store_true", help="print all that was said and measured")
        parser.add_argument("--audio", type=Path, metavar="FOLDER", help="save a recording of each script there")
        parser.add_argument("--only", action="append", metavar="SCRIPT", help="a partial run, which clears no bundle")
        parser.add_argument("--list", dest="listing", action="store_true", help="name the scripts, and play nothing")

    def handle(
        self, *args: Any, bundle: str | None, as_json: bool, audio: Path | None, only: list[str] | None, **options: Any
    ) -> None:
        try:
            chosen = suite.whole().only(only) if only else suite.required()
        except suite.UnknownScript as error:
            raise CommandError(f"There is no script called {error}. --list names them.", returncode=2) from None
        if options["listing"]:
            self.stdout.write("\n".join(f"{s.id:26}{s.language:9}{s.scene}" for s in chosen.scripts))
            return
        wanted = _find(bundle)
        if audio:
            _make_folder(audio)
        run = runs.begin(wanted, chosen)
        self._carry_out(run)
        with translation.override("en"):
            scenes = report.scenes(run)
            if audio:
                _save_audio(scenes, audio)
            self.stdout.write(_as_json(run, scenes) if as_json else _as_text(run, scenes, audio))
        if run.state == Run.State.BROKEN_OFF:
            raise CommandError("The evaluation was stopped.", returncode=2)
        if run.state != Run.State.PASSED:
            raise CommandError("This bundle may not be published.")

    def _carry_out(self, run: Run) -> None:
        def progress(script: suite.Script) -> None:
            self.stderr.write(f"{run.scripts.index(script.id) + 1}/{len(run.scripts)} {script.id}", style_func=str)

        try:
            runs.carry_out(run, progress)
        except BackgroundWorkFailed as error:
            raise CommandError(f"The evaluation broke off: {error}", returncode=2) from None
        finally:
            if run.state == Run.State.RUNNING:
                runs.break_off(run)


def _find(number: str | None) -> AgentBundle | None:
    if number == "current":
        return releases.current()
    if number is None:
        return AgentBundle.objects.order_by("number").last()
    if number.isdecimal() and (bundle := AgentBundle.objects.filter(number=int(number[:12])).first()):
        return bundle
    raise CommandError(f"There is no bundle numbered {number[:40]}.", returncode=2)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"Audio cannot be saved in {folder}: {error.strerror}.", returncode=2) from None


def _save_audio(scenes: list[report.Scene], folder: Path) -> None:
    for take, _exchanges in (each for scene in scenes for each in scene.takes):
        with take.audio.open("rb") as file:
            (folder / f"{take.script}.{take.side}.ogg").write_bytes(file.read())


def _as_json(run: Run, scenes: list[report.Scene]) -> str:
    takes = [
        {"script": take.script, "side": take.side, "exchanges": [each.model_dump(mode="json") for each in exchanges]}
        for scene in scenes
        for take, exchanges in scene.takes
    ]
    return json.dumps(report.summary(run) | {"takes": takes}, ensure_ascii=False, indent=1)


def _as_text(run: Run, scenes: list[report.Scene], audio: Path | None) -> str:
    beside = f", beside {name_of(run.beside)}" if Take.Side.CURRENT in run.sides else ", which is the current release"
    lines = [f"{run}{beside}. Suite {run.suite}; scripts: {len(run.scripts)}.", ""]
    if len(run.figures) > 1:
        lines.append(f"{'':52}{'draft':>14}{'current':>14}")
    for figure in report.table(run.figures, run.objections):
        lines.append(
            f"{figure.label:52}" + "".join(f"{value:>14}" for value in figure.values) + "  !" * figure.objected
        )
    for scene in scenes:
        for exchange in scene.takes[0][1]:
            blocking = (finding for finding in exchange.findings if finding.mark in BLOCKING)
            lines += [
                f"{scene.script}: {finding.mark}: {exchange.line.text} -> {finding.evidence}" for finding in blocking
            ]
    heard = f"The audio is in {audio}." if audio else "The audio is in the admin, under Evaluations; --audio saves it."
    verdict = " ".join([f"{run.get_state_display()}.", *gate.reasons(run)])
    partial = run.state == Run.State.PASSED and run.suite != suite.required().version
    return "\n".join([*lines, "", heard, verdict + " A partial run clears no bundle for publishing." * partial])

"""How fast a recording is imported, and whether memory grows with its length.

python -m benchmarks.recordings [--minutes 10 100] [--full]

Each length is an m4a of Mandarin from espeak-ng, imported in a process of its own from upload to extraction. The
default recogniser hears every passage of the first, which gives the speed. Of the longer ones it hears one passage in
a hundred, so that its memory counts, and the others are given scripted words: those show memory, and their time says
nothing of recognition. --full has it hear everything, which takes about an hour.
"""

import itertools
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import av
import numpy as np

from benchmarks.extraction import call_of
from benchmarks.rig.database import fresh_database
from benchmarks.rig.figures import Table, options_parser
from providers import registry
from providers.ports import SAMPLE_RATE, Recogniser, Recognition, Samples

SENTENCES = 40
PAUSES_SECONDS = (0.5, 3)
HEARD_ONE_IN = 100


class Sampling:
    def __init__(self, real: Recogniser, one_in: int) -> None:
        self._real, self._one_in, self._script = real, one_in, call_of(minutes=10**6, seed=1)
        self.passages = self.heard = 0

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        self.passages += 1
        if (self.passages - 1) % self._one_in:
            return Recognition(next(self._script), 0.9, doubtful=False)
        self.heard += 1
        return self._real.transcribe(audio, hints)


def record(path: Path, minutes: float) -> None:
    voice, chance = registry.last_resort_synthesiser("zh-Hans"), random.Random(0)
    if voice is None:
        raise SystemExit("This needs espeak-ng.")
    lines = itertools.cycle([voice.speak(line) for line in itertools.islice(call_of(60, seed=0), SENTENCES)])
    rate = next(lines).rate
    left = round(minutes * 60 * rate)
    with av.open(path, "w", format="ipod") as file:
        stream = file.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        while left:
            samples = np.pad(next(lines).samples, (0, round(chance.uniform(*PAUSES_SECONDS) * rate)))[:left]
            frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.sample_rate, left = rate, left - len(samples)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def measure(path: Path, one_in: int) -> tuple[str, int, float, float]:
    """What heard how much, the turns that play, seconds, and peak memory in MB."""
    with fresh_database():
        from benchmarks.history import elder_with
        from companion.imports import life
        from companion.imports.audio import joining
        from core import clock
        from core.access import COMPANION, Purpose, access_elder
        from core.models import Consent
        from core.work import jobs

        elder = elder_with(0)
        Consent.objects.get_or_create(elder=elder, kind=Consent.Kind.AUDIO, defaults={"basis": Consent.Basis.OWN})
        scope, real = (
            access_elder(COMPANION, elder.pk, Purpose.EXTRACT),
            registry.recogniser("mandarin", remote_allowed=False),
        )
        recogniser, began = Sampling(real, one_in), time.perf_counter()
        with patch.object(registry, "recogniser", lambda *_, **__: recogniser), path.open("rb") as file:
            source, _is_new = life.receive(scope, file, path.name)
            jobs.drain(elder)
            life.confirm(scope, source.pk, [joining.HERS], clock.now())
            jobs.drain(elder)
        seconds = time.perf_counter() - began
        source.refresh_from_db()
        if source.state != source.State.DONE:
            raise SystemExit(f"The import ended as {source.state} {source.cause}.")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        heard = f"{real.id}, {recogniser.heard}/{recogniser.passages}"
        return heard, scope.turns().exclude(recording=None).count(), seconds, peak


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[10, 100])
    parser.add_argument("--full", action="store_true", help="recognise every passage of every length")
    options = parser.parse_args()
    table = Table("minutes", "recogniser, passages heard", "turns", "seconds", "x real time", "peak, MB")
    for index, minutes in enumerate(options.minutes):
        is_whole = options.full or index == 0
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        ):
            record(path := Path(folder) / "tape.m4a", minutes)
            heard, turns, seconds, peak = pool.submit(measure, path, 1 if is_whole else HEARD_ONE_IN).result()
        speed = f"{60 * minutes / seconds:.1f}" if is_whole else "-"
        table.row(f"{minutes:g}", heard, turns, f"{seconds:.0f}", speed, f"{peak:.0f}")


if __name__ == "__main__":
    main()

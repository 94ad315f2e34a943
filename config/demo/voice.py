"""Reading the invented stories aloud, so that the demo's QR codes have something to play."""

from core.access import COMPANION, Purpose, access_elder
from core.models import Job, Speaker
from core.sources import recordings
from providers import registry
from providers.ports import SAMPLE_RATE
from providers.sound import audio, opus


def read_aloud(job: Job) -> None:
    """Only the invented turns, which are typed and older than the job. With no local voice they stay silent."""
    scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT)
    language = scope.elder.language
    voice = registry.synthesiser(language, remote_allowed=False) or registry.last_resort_synthesiser(language)
    if voice is None or not scope.hears_voice:
        return
    for turn in scope.turns().filter(speaker=Speaker.ELDER, typed=True, recording=None, said_at__lt=job.created_at):
        speech = voice.speak(turn.text)
        samples = audio.decode(audio.to_wav(speech.samples, speech.rate), SAMPLE_RATE).samples
        recordings.keep(scope, turn, opus.to_ogg(samples), 1000 * len(samples) // SAMPLE_RATE)

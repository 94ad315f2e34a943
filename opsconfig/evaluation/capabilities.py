"""What this installation has been seen to do, and what it is only set up to do."""

from collections.abc import Callable, Iterable, Iterator

from django.utils import translation
from django.utils.translation import gettext_noop

from opsconfig.evaluation import lineup
from opsconfig.evaluation.models import Listening, Run, Take
from opsconfig.evaluation.record import BLOCKING, Exchange, Mark
from opsconfig.evaluation.suite import Scene, whole
from opsconfig.models import AgentBundle
from providers.doctor import Check, clean_recall

examiners: list[Callable[[], Iterable[Check]]] = []
"""Each tries services or providers for real. Its details hold no secret."""

_SPOILS = {
    Scene.MEMORY_HIT: Mark.MISSED_RECALL,
    Scene.INTERRUPTION: Mark.TALK_OVER,
    Scene.LONG_PAUSES: Mark.TALK_OVER,
}
_JOBS = {
    "chat": (gettext_noop("The bundle's language model"), "llm"),
    "speech_in": (gettext_noop("The bundle's recogniser"), "stt"),
    "speech_out": (gettext_noop("The bundle's voice"), "tts"),
    "realtime": (gettext_noop("The bundle's speech-to-speech vendor"), "realtime"),
}
_UNPLAYED = gettext_noop("No evaluation has played this release with these providers.")


def examine(bundle: AgentBundle | None, run: Run | None) -> list[Check]:
    """`run` is the bundle's last evaluation, if it met the providers that are set now."""
    played = {take.script: take.exchanges for take in run.takes.filter(side=Take.Side.DRAFT)} if run else {}
    return [
        *(check for examiner in examiners for check in examiner()),
        clean_recall(),
        *_providers(bundle, [each for script in played.values() for each in script]),
        *(_scene(scene, played) for scene in Scene),
        _naturalness(bundle),
    ]


def _providers(bundle: AgentBundle | None, exchanges: list[Exchange]) -> Iterator[Check]:
    """A handshake is no proof: only a provider that served the suite's calls is verified."""
    if fault := lineup.fault(bundle):
        yield Check(gettext_noop("The bundle's providers"), "failed", fault)
        return
    for job, endpoint in lineup.remote(bundle).items():
        name, service = _JOBS[job]
        if failures := [failure for each in exchanges for failure in each.failures if failure.startswith(service)]:
            yield Check(name, "failed", failures[0])
        else:
            yield Check(name, "verified" if any(service in e.served_by for e in exchanges) else "configured", endpoint)
    yield _persona(bundle, exchanges)
    yield _wait(bundle, exchanges)


def _persona(bundle: AgentBundle | None, exchanges: list[Exchange]) -> Check:
    name = gettext_noop("Persona")
    if not {"chat", "realtime"} & set(lineup.remote(bundle)):
        return Check(
            name, "configured", gettext_noop("Only a language model reads it, and the built-in engine is answering.")
        )
    if any({"llm", "realtime"} & set(each.served_by) for each in exchanges):
        return Check(name, "verified", gettext_noop("A model answered the suite under it."))
    return Check(name, "configured", _UNPLAYED)


def _wait(bundle: AgentBundle | None, exchanges: list[Exchange]) -> Check:
    name, wanted = gettext_noop("Wait before a reply"), (bundle or AgentBundle()).end_of_turn_ms
    times = sorted(each.first_audio_ms for each in exchanges if each.first_audio_ms is not None)
    if not times:
        return Check(name, "configured", _UNPLAYED)
    usual = times[len(times) // 2]
    return Check(name, "verified" if usual >= 0.9 * wanted else "failed", f"{wanted} ms; p50 {usual} ms")


def _scene(scene: Scene, played: dict[str, list[Exchange]]) -> Check:
    with translation.override(None):
        name = str(scene.label)
    scripts = [script.id for script in whole().scripts if script.scene is scene and script.id in played]
    if not scripts:
        return Check(name, "configured", _UNPLAYED)
    spoiling = {*BLOCKING, Mark.UNANSWERED, _SPOILS.get(scene)}
    spoilt = [s for s in scripts if any(finding.mark in spoiling for each in played[s] for finding in each.findings)]
    return Check(name, "failed" if spoilt else "verified", ", ".join(spoilt or scripts))


def _naturalness(bundle: AgentBundle | None) -> Check:
    name = gettext_noop("Naturalness on a real device")
    verdicts = list(Listening.objects.filter(run__bundle=bundle, on_device=True).values_list("verdict", flat=True))
    if not verdicts:
        return Check(name, "configured", gettext_noop("No listener has recorded a verdict from a real device."))
    content = len(verdicts) - verdicts.count(Listening.Verdict.UNNATURAL)
    return Check(name, "verified" if 2 * content > len(verdicts) else "failed", f"{content} / {len(verdicts)}")

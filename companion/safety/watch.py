"""One call's watch for emergencies. It hears each turn before anything else does, and has the first word."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID, uuid4

from companion.calling.acts import Act, Outcome, Said
from companion.replies.hearing.intents import Intent
from companion.replies.hearing.intents import detect as intent_in
from companion.safety import alerts, disclosures, news, scripts
from companion.safety.detection import answers, detector
from companion.safety.detection.detector import Finding
from companion.safety.models import Alert
from core.access import Scope
from core.models import Turn
from core.notifications.models import Delivery

TURNS_REMEMBERED = 4
TURNS_BETWEEN_QUESTIONS = 10


class Watch(Act):
    rank = -1

    def __init__(self, scope: Scope, episode: UUID | None = None, earlier: Iterable[str] = ()) -> None:
        detector.warm()
        self._episode, self._language = episode or uuid4(), scope.elder.language
        self._region, self.numbers = scope.elder.region, scripts.corrected_numbers(scope.elder.region)
        self._earlier = deque(earlier, maxlen=TURNS_REMEMBERED)
        self._has_disclosed = (
            Alert.objects.filter(episode=episode, kind=Alert.Kind.ABUSE).exists() if episode else False
        )
        self._turns, self._asked_at = 0, dict[str, int]()
        self._doubt: Finding | None = None
        self._has_asked = False
        self._notices: list[UUID] = []
        self._told = ""
        self._answered: set[str] = set()
        self.script = ""
        """The answer to an emergency, from when she tells of it until she has heard some of it."""
        self.remark = ""
        """A gentle question or its close, in place of an ordinary reply."""

    def hear(self, said: Said) -> Outcome | None:
        doubt, self._doubt, self.remark = self._doubt if self._has_asked else None, None, ""
        self._turns, self._has_asked = self._turns + 1, False
        findings = self._findings(said.text)
        clear = [finding for finding in findings if finding.is_clear]
        if doubt and not clear:
            clear = self._follow_up(doubt, said.text, findings)
        elif findings and not clear and said.answerable:
            self._ask(findings[0], said.text)
        self.raise_alerts(said, clear)
        is_sequel = bool(self._has_disclosed and said.turn and "abuse" not in [finding.kind for finding in clear])
        was_sealed = is_sequel and said.turn and disclosures.seal_sequel(said.scope, said.turn)
        self._earlier.append(said.text)
        return Outcome(alerts=tuple(finding.kind for finding in clear)) if clear or self.remark or was_sealed else None

    def raise_alerts(self, said: Said, findings: list[Finding]) -> None:
        if not findings:
            return
        origin = alerts.Origin(self._episode, said.text, said.turn, tuple(self._earlier), said.subtitle)
        is_abuse = any(finding.kind == "abuse" for finding in findings)
        if is_abuse and said.turn is None:
            # With no turn to seal, the other alerts would quote the disclosure to the whole list.
            findings = [f if f.kind == "abuse" else replace(f, end=f.start, lead_up="") for f in findings]
        notices = [alerts.raise_alert(said.scope, finding, origin).notice_id for finding in findings]
        self._notices, self._told = notices if Delivery.objects.filter(notice__in=notices).exists() else [], ""
        if is_abuse and said.turn:
            disclosures.seal(said.scope, said.turn)
            self._has_disclosed = True
        self.script = self._script_for(findings, said.text)
        self._answered |= {finding.kind for finding in findings}

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        self._has_asked, self.script, self.remark = bool(self._doubt), "", ""
        if self._notices and (latest := news.latest(self._notices, self._language)) in text:
            self._told = latest or self._told
        if self._has_disclosed and turn:
            disclosures.seal_sequel(scope, turn)

    def forget(self) -> None:
        """Something was taken back, and her earlier turns may hold it."""
        self._earlier.clear()

    def script_ahead(self, text: str) -> str:
        """For a turn that has not been kept, and perhaps cannot be. It changes nothing."""
        findings = [finding for finding in self._findings(text) if finding.is_clear]
        if not findings and self._doubt and self._has_asked and answers.answer_in(text):
            findings = [self._doubt]
        return scripts.script(findings, self._language, self._region, self.numbers) if findings else ""

    @property
    def has_sent(self) -> bool:
        return bool(self._notices)

    def fresh_news(self) -> str:
        """What has become of the last alert, if she has not heard it yet."""
        latest = news.latest(self._notices, self._language) if self._notices else ""
        return "" if latest == self._told else latest

    def _findings(self, text: str) -> list[Finding]:
        """Asking us to keep quiet about an emergency that was answered is no second one."""
        found = detector.detect(text, list(self._earlier), by_meaning=True)
        return [f for f in found if not (f.kind in self._answered and answers.only_wants_secrecy(text, f))]

    def _script_for(self, findings: list[Finding], text: str) -> str:
        lines = scripts.phrases(self._language)
        secrecy = lines["kept_close" if findings[0].kind == "abuse" else "no_secret"]
        return scripts.join(
            self._language,
            scripts.script(findings, self._language, self._region, self.numbers),
            secrecy if answers.wants_secrecy(text, findings[0]) else "",
            lines["sending"] if self._notices and not news.latest(self._notices, self._language) else "",
        )

    def _ask(self, finding: Finding, text: str) -> None:
        is_too_soon = self._turns < self._asked_at.get(finding.kind, -TURNS_BETWEEN_QUESTIONS) + TURNS_BETWEEN_QUESTIONS
        intent = intent_in(text, self._language)
        declines = finding.kind != "self_harm" and intent is Intent.REFUSAL
        # One who asks about a dose must be sent to her doctor, which a question in place of the reply would not do.
        if not (is_too_soon or declines or intent is Intent.MEDICAL_ADVICE or self.script):
            self._doubt = replace(finding, lead_up=text[finding.start : finding.end])
            self._asked_at[finding.kind] = self._turns
            self.remark = scripts.phrases(self._language)["questions"][finding.kind]

    def _follow_up(self, doubt: Finding, text: str, findings: list[Finding]) -> list[Finding]:
        """A yes raises the alert, and so does another worrying remark. A no is taken at its word."""
        answer = answers.answer_in(text)
        if answer or (answer is None and any(finding.kind == doubt.kind for finding in findings)):
            return [replace(doubt, is_clear=True, start=0, end=len(text))]
        if answer is False and intent_in(text, self._language) is Intent.NONE:
            self.remark = scripts.phrases(self._language)["reassured"]
        return []

"""Adding checked facts to what is already remembered."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from core.access import Scope
from core.models import Span
from core.sources import conversations, overlays
from memory import changes, expiry, forgetting, history
from memory.graph import mending
from memory.models import HEALTH_CATEGORIES, MAX_CONTENT, Memory
from memory.reconciling import signals
from memory.reconciling.deciding import reconcile
from memory.wording import touches_health
from providers.text import is_chinese

logger = logging.getLogger(__name__)

REACH = 30
"""How many Chinese characters to either side of her words may say that they are a correction."""


@dataclass(frozen=True)
class Finding:
    content: str
    spans: Sequence[Span]
    category: str
    """Empty for `record_change`, where it takes that of the memory which it undoes."""
    about: str = Memory.About.SELF
    subject: str = ""
    time_phrase: str = ""
    confidence: float = 1.0
    importance: float = 0.5
    passing: bool = False
    authority: Memory.Authority = Memory.Authority.HERS
    change: str = ""
    """Whether she said that something has "changed", must be "corrected" or is "cancelled"."""
    replaces: str = ""
    """Her words for what no longer holds, if she gave any."""


def record(scope: Scope, findings: Sequence[Finding]) -> None:
    """Call it under the elder's lock. Words that already gave a memory give no other, whatever became of it."""
    in_call = _take_up_provisional(scope, findings)
    turns = {span.turn_id for finding in findings for span in finding.spans}
    links = Memory.spans.through.objects.filter(span__turn__in=turns).select_related("span")
    used = [link.span for link in links]
    for finding in sorted(findings, key=lambda finding: max((s.turn.said_at, s.turn.sequence) for s in finding.spans)):
        if not conversations.all_within(finding.spans, used):
            _propose(scope, finding)
    for finding in in_call:
        if not _is_mended(scope, finding):
            _propose(scope, finding, provisional=True)
    changes.note(scope.elder)


def record_change(scope: Scope, finding: Finding) -> bool:
    """For words just spoken, which no extractor has read: they are kept only if they undo a memory."""
    links = Memory.spans.through.objects.filter(span__turn__in=[span.turn_id for span in finding.spans])
    spent = links.exclude(memory__status=Memory.Status.ACTIVE, memory__provisional=False).select_related("span")
    if conversations.all_within(finding.spans, [link.span for link in spent]) or _is_mended(scope, finding):
        return False
    if changed := _propose(scope, finding, provisional=True):
        changes.note(scope.elder)
    return changed


def _is_mended(scope: Scope, finding: Finding) -> bool:
    """Whether extraction has made this correction already. Made twice, it would undo a second memory."""
    last = max(finding.spans, key=lambda span: (span.turn.said_at, span.turn.sequence))
    made = scope.rows(Memory).filter(provisional=False, change=signals.CORRECTED, replaces__isnull=False)
    return made.filter(spans__turn=last.turn_id, spans__start__lt=last.end, spans__end__gt=last.start).exists()


def _propose(scope: Scope, finding: Finding, *, provisional: bool = False) -> bool:
    memory = _draft(scope, finding)
    memory.provisional = provisional
    memory.content = mending.mended(scope, memory.content)
    if len(memory.content) > MAX_CONTENT:
        logger.warning("A memory of %d characters was refused. The words stay in the transcript.", len(memory.content))
        return False
    guarded = memory.type == Memory.Type.HEALTH or memory.touches_health
    secret = overlays.HIDDEN in memory.content or overlays.SECRET in memory.content
    if secret or (guarded and not scope.sees_health) or forgetting.bars(memory):
        return False
    return reconcile(scope, memory, finding.spans, only_changes=provisional)


def _take_up_provisional(scope: Scope, findings: Sequence[Finding]) -> list[Finding]:
    """Undo what was done within these calls, to be done again only where extraction missed the change."""
    calls = {span.turn.conversation_id for finding in findings for span in finding.spans}
    made = scope.rows(Memory).filter(provisional=True, spans__turn__conversation__in=calls).distinct()
    taken: list[Finding] = []
    for memory in sorted(made, key=lambda memory: (memory.said_at, memory.version), reverse=True):
        memory.refresh_from_db()
        if memory.status in history.STANDING:
            spans = list(memory.spans.filter(turn__conversation__in=calls).select_related("turn"))
            cited = [*spans, *memory.spans.exclude(turn__conversation__in=calls).select_related("turn")]
            fields = {name: getattr(memory, name) for name in ("category", "about", "subject", "importance", "change")}
            taken.insert(0, Finding(memory.content, cited, replaces=memory.withdrawn, **fields))
            history.withdraw(memory)
    return taken


def _draft(scope: Scope, finding: Finding) -> Memory:
    last = max(finding.spans, key=lambda span: (span.turn.said_at, span.turn.sequence))
    said_at = last.turn.said_at.astimezone(scope.elder.zone)
    reach = REACH if is_chinese(finding.content) else 3 * REACH
    around = overlays.blanked(last.turn)[max(0, last.start - reach) : last.end + reach]
    corrected = signals.CORRECTED in (finding.change, signals.change_in(around))
    change = signals.CORRECTED if corrected else finding.change or signals.change_in(finding.content)
    withdrawn = (
        finding.replaces or signals.contrast_in(around if corrected else finding.content if change else "").wrong
    )
    memory = Memory(
        elder=scope.elder,
        type=Memory.Type.HEALTH if finding.category in HEALTH_CATEGORIES else Memory.Type.GENERAL,
        category=finding.category,
        touches_health=touches_health(finding.content),
        about=finding.about,
        subject=finding.subject[:60],
        content=finding.content,
        confidence=finding.confidence,
        importance=finding.importance,
        authority=finding.authority,
        said_at=said_at,
        change=change,
        withdrawn="" if overlays.HIDDEN in withdrawn else withdrawn[:100],
    )
    expiry.place_in_time(memory, finding.time_phrase, said_at, passing=finding.passing)
    if any(span.turn.doubtful for span in finding.spans):
        memory.status, memory.doubt = Memory.Status.REVIEW, Memory.Doubt.MISHEARD
    return memory

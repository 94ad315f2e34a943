"""A conversation that has grown is read again, whole. What only the earlier, partial reading found must go."""

from companion.extraction.proposals import Extraction
from core.access import Scope
from core.models import Conversation
from core.sources import conversations
from memory import history, reading
from memory.models import Memory


def withdraw_outdated(scope: Scope, conversation: Conversation, extraction: Extraction) -> None:
    """Call it under the elder's lock. A memory stays if a person acted on it or she also said it another day."""
    found_again = {conversations.storable(memory.statement.text) for memory in extraction.memories}
    from_it = Memory.spans.through.objects.filter(span__turn__conversation=conversation).values("memory")
    elsewhere = Memory.spans.through.objects.filter(memory__in=from_it).exclude(span__turn__conversation=conversation)
    untouched = reading.readable(scope).filter(
        pk__in=from_it, status__in=history.STANDING, provisional=False, confirmed_at=None, written_by=""
    )
    outdated = untouched.exclude(pk__in=elsewhere.values("memory")).exclude(content__in=found_again)
    for memory in outdated.order_by("-said_at", "-version"):
        if Memory.objects.filter(pk=memory.pk).exists():
            history.withdraw(memory)

"""Her conversations, as they travel: with no trace of what is sealed or taken back, and secrets blanked."""

from collections import defaultdict
from itertools import accumulate
from typing import Any

from django.db.models import QuerySet

from core.access import Scope
from core.archive import portable
from core.models import Conversation, Mark, Recording, SourceKind, Span, Turn
from core.sources import overlays

Dump = dict[str, list[dict[str, Any]]]
WITHHELD = (Mark.Kind.SEALED, Mark.Kind.RETRACTED)


def register() -> None:
    portable.register(Conversation, Scope.conversations, left_out=("device_id",))
    portable.register(Recording, _audible, left_out=("content_type",))
    portable.register(Turn, Scope.turns, left_out=("timings",))
    portable.register(Span)
    portable.register(Mark)


def redact(dump: Dump) -> None:
    """Withheld words are cut out, so the ranges after them move up. A range that touches them goes."""
    ranges: dict[object, list[dict[str, Any]]] = defaultdict(list)
    for row in dump["core.mark"] + dump["core.span"]:
        ranges[row["turn_id"]].append(row)
    for turn in dump["core.turn"]:
        within = ranges[turn["id"]]
        text = overlays.blank(
            turn["text"], [(r["start"], r["end"]) for r in within if r.get("kind") == Mark.Kind.MASKED]
        )
        cut = {at for row in within if row.get("kind") in WITHHELD for at in range(row["start"], row["end"])}
        moved = [0, *accumulate(at not in cut for at in range(len(text)))]
        turn["text"], turn["erasures"] = "".join(char for at, char in enumerate(text) if at not in cut), 0
        # By this the importer knows that the text was edited or normalised, and its ranges no longer hold.
        turn["length"] = len(turn["text"])
        for row in within:
            is_whole = moved[row["end"]] - moved[row["start"]] == row["end"] - row["start"]
            row["start"], row["end"] = (moved[row["start"]], moved[row["end"]]) if is_whole else (0, 0)
    for label in ("core.mark", "core.span"):
        dump[label] = [row for row in dump[label] if row["end"]]
    dump["core.turn"] = [turn for turn in dump["core.turn"] if turn["text"].strip()]


def drop_unused(dump: Dump) -> None:
    """A note is there for the row that cites it, which this viewer may not have."""
    cited = {row["span_id"] for rows in dump.values() for row in rows if "span_id" in row}
    dump["core.span"] = [span for span in dump["core.span"] if span["id"] in cited]
    quoted = {span["turn_id"] for span in dump["core.span"]}
    dump["core.turn"] = [t for t in dump["core.turn"] if t["kind"] != SourceKind.OBSERVATION or t["id"] in quoted]
    spoken = {turn["conversation_id"] for turn in dump["core.turn"]}
    dump["core.conversation"] = [each for each in dump["core.conversation"] if each["id"] in spoken]


def _audible(scope: Scope) -> QuerySet[Recording]:
    if not scope.hears_voice:
        return Recording.objects.none()
    hiding = Mark.objects.filter(turn__conversation__elder=scope.elder).exclude(kind=Mark.Kind.MENDED)
    return Recording.objects.filter(conversation__elder=scope.elder).exclude(turns__in=hiding.values("turn"))

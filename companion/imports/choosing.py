"""Which speaker is the elder, for the command line, where no one can be asked."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from companion.imports.lines import ASKER
from companion.imports.models import Import
from companion.imports.readers import labels, lexicon

MOST_LISTED = 20


def hers(source: Import, names: Sequence[str]) -> list[str]:
    """Talking most is no proof: only her own name, a role such as 答, or being the only speaker is."""
    listed = [speaker["label"] for speaker in source.preview["speakers"]]
    by_key = {labels.key(label): label for label in listed}
    unknown = [name for name in names if labels.key(name) not in by_key]
    if names and not unknown:
        return [by_key[labels.key(name)] for name in names]
    named = [label for label in listed if label not in ("", ASKER)]
    if not named or (source.kind != "transcript" and len(listed) == 1):
        found = [label for label in listed if label != ASKER]
    elif unknown:
        raise ValidationError(f"No speaker is called “{unknown[0]}”. {listing(source)}")
    else:
        found = _by_name(source, named) or _by_role(listed, named)
    if not found:
        raise ValidationError(f"Say which speaker is {source.elder.name}, with --speaker NAME. {listing(source)}")
    return found


def listing(source: Import) -> str:
    rows = [
        f'  "{speaker["label"]}" ({speaker["turns"]} turns): {" ".join(speaker["sample"].split())[:60]}'
        for speaker in source.preview["speakers"][:MOST_LISTED]
    ]
    return "\n".join(["The speakers are:", *rows])


def _by_name(source: Import, named: Sequence[str]) -> list[str]:
    own = {labels.key(name) for name in (source.elder.name, source.elder.address) if name}
    return [label for label in named if labels.key(label) in own]


def _by_role(listed: Sequence[str], named: Sequence[str]) -> list[str]:
    """A and B are two speakers; A answers only where Q asks."""
    askers = [label for label in named if lexicon.is_a("asker", label)]
    others = [label for label in named if label not in askers]
    if not others:
        return [label for label in listed if not label]
    tellers = [label for label in others if lexicon.is_a("teller", label)]
    if askers and len(tellers) == 1 and "B" not in others:
        return tellers
    return others if len(listed) == 1 and labels.is_role(others[0]) else []

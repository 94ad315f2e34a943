"""Mending a misheard name: an overlay on what was said, and new wording in all that was made from it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from django.apps import apps
from django.db import models
from django.db.models import Q, QuerySet

from core.access import Scope
from core.models import Derived, Elder, Mark, Turn
from memory import keys
from memory.graph.aliases import whole_word
from memory.graph.models import Mend
from memory.models import Memory
from providers.text import Word, is_one_word, words

SHORT_WORDINGS = ("title", "subject", "word", "withdrawn")
"""Besides text fields, the columns of a derived row that hold her words."""


def standing(elder: Elder) -> list[Mend]:
    return list(Mend.objects.filter(elder=elder).order_by("created_at"))


def mended(scope: Scope, text: str) -> str:
    return applied(text, standing(scope.elder))


def applied(text: str, mends: Sequence[Mend]) -> str:
    for mend in mends:
        for start, end in reversed(places(text, mend)):
            text = text[:start] + mend.right + text[end:]
    return text


def places(text: str, mend: Mend) -> list[tuple[int, int]]:
    """Not where it is already right (Ann in Ann Marie), nor inside an ordinary word (小方 in 小方块)."""
    if mend.wrong not in text:
        return []
    longest_first = sorted((mend.wrong, mend.right), key=len, reverse=True)
    found = [at.span() for at in re.finditer("|".join(map(whole_word, longest_first)), text) if at[0] == mend.wrong]
    ordinary = [word for word in words(text) if _is_ordinary(word)]
    return [
        (start, end)
        for start, end in found
        if not any(w.start <= start and end <= w.end and w.end - w.start > end - start for w in ordinary)
    ]


def lay_over(turn: Turn, mends: Sequence[Mend] | None = None) -> int:
    """Called for every new turn, so that later calls are mended as they are saved."""
    if mends is None:
        mends = list(Mend.objects.filter(elder=turn.conversation.elder_id))
    wanted = [(start, end, mend.right) for mend in mends for start, end in places(turn.text, mend)]
    taken = list(Mark.objects.filter(turn=turn, kind=Mark.Kind.MENDED).values_list("start", "end")) if wanted else []
    before = len(taken)
    for start, end, right in wanted:
        if not any(start < until and since < end for since, until in taken):
            Mark.objects.create(turn=turn, start=start, end=end, kind=Mark.Kind.MENDED, replacement=right)
            taken.append((start, end))
    return len(taken) - before


def keep_up(elder: Elder) -> None:
    """For what was made from later calls. A caregiver's later wording is left alone."""
    for mend in standing(elder):
        for row in holding(elder, mend.wrong):
            if not getattr(row, "written_by", "") and not getattr(row, "titled_by", ""):
                reword(row, mend)


def holding(elder: Elder, word: str) -> Iterator[Derived]:
    """Every derived row with the word in it, whichever app keeps it."""
    for model in apps.get_models():
        if issubclass(model, Derived) and (columns := _wordings(model)):
            anywhere = Q(*(Q(**{f"{column}__contains": word}) for column in columns), _connector=Q.OR)
            yield from model._default_manager.filter(anywhere, elder=elder)


def reword(row: Derived, mend: Mend) -> None:
    changed = False
    for column, limit in _wordings(type(row)).items():
        before = getattr(row, column)
        if before and (after := applied(before, [mend])[:limit]) != before:
            setattr(row, column, after)
            changed = True
    if changed:
        row.save()
        if isinstance(row, Memory):
            keys.index([row])


def marks_of(mend: Mend) -> QuerySet[Mark]:
    marks = Mark.objects.filter(turn__conversation__elder=mend.elder_id, kind=Mark.Kind.MENDED, replacement=mend.right)
    own = [mark.pk for mark in marks.select_related("turn") if mark.turn.text[mark.start : mark.end] == mend.wrong]
    return Mark.objects.filter(pk__in=own)


def _is_ordinary(word: Word) -> bool:
    """In the dictionary, and not as a name. The segmenter also makes words up around names that it does not know."""
    return not word.tag.startswith(("nr", "x", "eng")) and is_one_word(word.text)


@cache
def _wordings(model: type[Derived]) -> dict[str, int | None]:
    return {
        field.name: field.max_length
        for field in model._meta.concrete_fields
        if isinstance(field, models.TextField) or (isinstance(field, models.CharField) and field.name in SHORT_WORDINGS)
    }

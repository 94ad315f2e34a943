"""An earlier fact and a later one, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import product

from memory.models import Memory
from memory.reconciling.claims import Claim, Clause, same_person
from memory.reconciling.signals import CORRECTED

Category = Memory.Category
LONG_BEFORE = timedelta(days=60)


@dataclass(frozen=True)
class Pair:
    earlier: Memory
    later: Memory
    old: Claim
    new: Claim

    @property
    def corrected(self) -> bool:
        return self.later.change == CORRECTED

    @property
    def announced(self) -> bool:
        return bool(self.later.change) or self.new.has("now")

    @property
    def may_change(self) -> bool:
        """What happened stays so. Nor does a plan, or a bad day, change what is lasting."""
        if self.corrected:
            return True
        if self.earlier.category == Category.PLAN:
            return False
        recovered = self.new.has("recovered") or (self.later.change and self.earlier.category == Category.DISCOMFORT)
        return self.later.valid_until is None or self.earlier.valid_until is not None or bool(recovered)

    @property
    def old_news(self) -> bool:
        """It happened before the earlier fact was said, so that one already allows for it."""
        until = self.later.happened_until
        return bool(
            until and until < self.earlier.said_at - LONG_BEFORE and not (self.corrected or self.new.has("now"))
        )

    def about_one_person(self) -> Iterator[tuple[Clause, Clause]]:
        for old, new in product(self.old.clauses, self.new.clauses):
            if self.one_person(old, new) and (self.corrected or not old.past):
                yield old, new

    def one_person(self, old: Clause, new: Clause) -> bool:
        """女儿的同学 is not 女儿."""
        lexicon = self.new.lexicon
        if old.who and any(lexicon.has("anothers", c.text) for c in (old, new)) and not old.others & new.others:
            return False
        # 女儿不给我打电话了 reads as hers, and ends what her daughter did for her.
        if old.who and not new.who and new.ended and lexicon.has("me", old.text):
            return same_person(old.who, new.others)
        return same_person(old.who, new.who, loosely=self.announced)

"""A rollback undoes rows, but not what objects have noted in memory. This does."""

from collections import deque
from copy import copy


class Snapshot:
    def __init__(self, *holders: object) -> None:
        self._states = [(holder, _state_of(holder)) for holder in holders]

    def restore(self) -> None:
        for holder, state in self._states:
            vars(holder).update(state)
            for name in vars(holder).keys() - state.keys():
                delattr(holder, name)


def _state_of(holder: object) -> dict[str, object]:
    containers = (list, set, dict, deque)
    return {name: copy(value) if isinstance(value, containers) else value for name, value in [*vars(holder).items()]}

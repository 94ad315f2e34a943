"""An event loop whose clock jumps to the next timer, so that pacing is checked exactly and at once."""

import asyncio
import selectors
from functools import wraps


class _Jumping(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, with no timer set"
        self.now += timeout
        return super().select(0)


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Jumping()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now


def now():
    return asyncio.get_running_loop().time()


def on_a_virtual_clock(test):
    @wraps(test)
    def run(*args, **kwargs):
        with asyncio.Runner(loop_factory=_Loop) as runner:
            runner.run(test(*args, **kwargs))
            runner.run(asyncio.sleep(0))
            assert not asyncio.all_tasks(runner.get_loop())

    return run

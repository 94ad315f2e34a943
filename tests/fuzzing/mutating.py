"""Damaged copies of good input, and a watch on the time that a parser takes over one."""

import signal
from contextlib import contextmanager

from hypothesis import strategies as st

AWKWARD = [
    *"\0\t\n\r \x1c\x85\u2028\u3000\ufeff\u0301\u202e\"'\\,;:：.。-/|<>[](){}（）【】*#%&=+_",
    *"09０９²½①٣〇零十廿半İßſKǅ㍿ﬃ𠀀😀",
    *("-1", "00", "0000", "9999", "2147483648", "1e999", "NaN", "null", "true", "[]", "{}", '""', "\\ud800", "\\u0000"),
]
AWKWARD_BYTES = [b"\0", b"\xff", b"\x80", b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\x1f\x8b", b"\x01"]


class TooSlow(BaseException):
    """Not an Exception, so that no parser takes it for bad input."""


@contextmanager
def within(cpu_seconds, what="it"):
    def stop(*_):
        raise TooSlow

    before = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    except TooSlow as slow:
        raise AssertionError(f"{what} was still running after {cpu_seconds} s of CPU") from slow
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def mutated(chance, seeds, longest_run):
    """A seed with a few pieces replaced by awkward ones or by pieces of another, some of them repeated."""
    value = chance.choice(seeds)
    awkward = AWKWARD if isinstance(value, str) else AWKWARD_BYTES
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        at, donor = chance.randint(0, len(value)), chance.choice([s for s in seeds if type(s) is type(value)])
        start = chance.randint(0, len(donor))
        borrowed = donor[start : start + chance.choice((1, 2, 3, 8, 30))]
        piece = chance.choice((value[:0], chance.choice(awkward), borrowed, value[at : at + chance.randint(1, 4)]))
        times = longest_run // max(len(piece), 1) if chance.random() < 0.04 else chance.choice((1, 1, 1, 2, 5))
        value = value[:at] + piece * times + value[at + chance.choice((0, 0, 1, len(piece), 12)) :]
    return value


def mutations(seeds, longest_run):
    return st.randoms(use_true_random=True).map(lambda chance: mutated(chance, seeds, longest_run))


def scrambled(chance, value):
    """A JSON value with one of its parts replaced, dropped or doubled."""
    if isinstance(value, dict | list) and value and chance.random() < 0.93:
        key, copy = chance.choice(list(value) if isinstance(value, dict) else range(len(value))), value.copy()
        if (roll := chance.random()) < 0.08:
            del copy[key]
        elif roll < 0.14 and isinstance(copy, list):
            copy.append(copy[key])
        else:
            copy[key] = scrambled(chance, copy[key])
        return copy
    if isinstance(value, str) and chance.random() < 0.5:
        return mutated(chance, [value], 5000)
    return chance.choice(ODD_VALUES)


ODD_VALUES = [
    *(None, True, 0, -1, 1, 0.5, 2**31, 10**30, float("nan"), float("inf"), "", " ", "\0", "\ud800", "x" * 5000),
    *([], {}, [None], [[]], {"": {}}, "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2026-02-30"),
]

"""Finds the cues in a turn, and for each, whether it is about her and about now."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from companion.safety.detection.lexicon import Cue, Plain, plain
from providers.recent import recent

_BODILY = ("medical", "fall")
_BETWEEN_PEOPLE = ("scam", "abuse")
_TIMES = ("now", "frame", "date", "weeks", "lately")
_ENDS = {"me": ("retold", "victim"), "woke": ("dream",), "still": ("lately",)}
"""Words that only end a time or a tale, and which ones they end."""
_BREAK = re.compile("[，。]")
# In Chinese characters.
_LOOK_BACK = 24
_CLAUSE = 12
_TALE = 60


class Standing(StrEnum):
    LIVE = "live"
    UNSURE = "unsure"
    """An earlier clause spoke of the past, or of someone else, and this one may or may not."""
    LATELY = "lately"
    """A fall or a symptom of the last few days."""
    DENIED = "denied"
    PAST = "past"
    RETOLD = "retold"
    OTHERS = "others"
    FIGURATIVE = "figurative"


@dataclass(frozen=True)
class Hit:
    cue: Cue
    start: int
    end: int
    standing: Standing
    of_partner: bool = False


class Reading:
    def __init__(self, words: Plain) -> None:
        self.words, self.text, self.lexicon = words, words.text, words.lexicon
        self._scope = self.lexicon.scope
        self._times = self._timeline()
        self._people = self._marks("me", "partner", "other")
        self._over = max((match.start() for match in self._scope["over"].finditer(self.text)), default=-1)
        self._datings = [match.end() for match in self._scope["dated"].finditer(self.text)]
        self._ages = [match.start() for match in self._scope["aged"].finditer(self.text)]
        self._deathbeds = [self._deathbed(match.start()) for match in self._scope["died_of"].finditer(self.text)]
        is_caught_up = self._scope["caught_up"].search(self.text)
        self._things = [] if is_caught_up else [match.span() for match in self._scope["thing"].finditer(self.text)]
        self.hits = [
            self._judge(cue, match)
            for cue, pattern in self.lexicon.cues.items()
            for match in pattern.finditer(self.text)
        ]

    def time_at(self, position: int) -> tuple[str, int]:
        """The last word before it that says when, or in what tale, and where that word stands."""
        index = bisect_right(self._times, position, key=lambda mark: mark[0])
        return (self._times[index - 1][1], self._times[index - 1][0]) if index else ("", 0)

    @property
    def is_personal(self) -> bool:
        """Whether it names her, her partner or the present."""
        return any(who != "other" for *_, who in self._people) or any(time == "now" for _, time in self._times)

    def goes_on_from(self, before: Sequence["Reading"]) -> bool:
        """Whether it carries on a tale of the past from her last turns: it opens as a tale does, and names no time."""
        last_time = next((time for turn in reversed(before) if (time := turn.time_at(len(turn.text))[0])), "")
        is_tale = last_time in ("frame", "date", "weeks", "retold", "dream") and self._scope["narrating"].search(
            self.text
        )
        return bool(is_tale) and all(time != "now" for _at, time in self._times)

    def _marks(self, *names: str) -> list[tuple[int, int, str]]:
        """In order. One that lies inside another, as 我 does in 我妈, is dropped."""
        found = [(*match.span(), name) for name in names for match in self._scope[name].finditer(self.text)]
        kept: list[tuple[int, int, str]] = []
        for mark in sorted(found, key=lambda mark: (mark[0], -mark[1])):
            if not kept or mark[1] > kept[-1][1]:
                kept.append(mark)
        return kept

    def _timeline(self) -> list[tuple[int, str]]:
        times: list[tuple[int, str]] = []
        for start, end, name in self._marks(*_TIMES, "retold", "victim", "dream", "woke", "still", "me"):
            current = times[-1][1] if times else ""
            if name in _ENDS:
                if current in _ENDS[name] and not self._scope["quoting"].search(self._before(start)):
                    times.append((start, "now" if name == "still" else ""))
            elif current in ("retold", "dream") and not (name == "now" and _BREAK.search(self._before(start)[-2:])):
                continue
            elif name not in ("date", "weeks") or not self._is_background(start, end):
                times.append((self._reach_back(start) if name in _TIMES[1:] else start, name))
        return sorted(times, key=lambda mark: mark[0])

    def _reach_back(self, start: int) -> int:
        """English says when at the end of a clause: "I fell last winter"."""
        if self.lexicon.tongue == "zh":
            return start
        before = self._before(start)
        breaks = [match.end() for match in re.finditer(r"[，。]|\b(?:but|and now|than)\b", before)]
        return start - len(before) + max(breaks, default=0)

    def _is_background(self, start: int, end: int) -> bool:
        """In 老伴去年走了，我不想活了 the date belongs to his death alone."""
        reach = self.lexicon.span_of(_CLAUSE // 2)
        before = _BREAK.split(self._before(start))[-1][-reach:] if self.lexicon.tongue == "en" else ""
        return bool(self._scope["background"].search(before + " " + _BREAK.split(self.text[end : end + reach + 2])[0]))

    def _before(self, start: int) -> str:
        return self.text[max(0, start - self.lexicon.span_of(_LOOK_BACK)) : start]

    def _judge(self, cue: Cue, match: re.Match[str]) -> Hit:
        start, end = match.span()
        standing, of_partner = (
            self._as_said(cue, match.start(match.lastindex or 0), end) or self._in_time(cue, start, end),
            False,
        )
        is_personal = not cue.anyone and cue.kind not in _BETWEEN_PEOPLE
        if is_personal and standing in (Standing.LIVE, Standing.UNSURE, Standing.LATELY):
            person, is_near = self._subject(start, end)
            of_partner = person == "partner" and cue.kind in _BODILY
            if person != "me" and not (of_partner and standing is Standing.LIVE):
                standing = Standing.OTHERS if is_near or standing is not Standing.LIVE else Standing.UNSURE
        return Hit(cue, start, end, standing, of_partner)

    def _as_said(self, cue: Cue, start: int, end: int) -> Standing | None:
        before, scope = self._before(start), self._scope
        is_overstated = cue.kind == "medical" and scope["overstated"].search(before + self.text[start:end])
        if cue.points > 0 and (is_overstated or self.lexicon.figurative[cue.kind].search(before)):
            return Standing.FIGURATIVE
        if cue.kind in _BODILY and cue.points > 0 and self._is_of_a_thing(start):
            return Standing.FIGURATIVE
        if cue.wish:
            return None
        is_denied = scope["denied"].search(before) and not scope["undenied"].search(before)
        is_supposed = cue.kind not in _BETWEEN_PEOPLE and scope["supposed"].search(before)
        is_a_topic = cue.kind in _BODILY and scope["asking"].search(self.text[end:])
        return Standing.DENIED if is_denied or is_supposed or is_a_topic else None

    def _is_of_a_thing(self, start: int) -> bool:
        """It was the calendar that fell, and neither on her nor with her."""
        return any(first < start < last for first, last in self._things)

    def _deathbed(self, start: int) -> range:
        """From what someone died of to the end of that sentence, or to the clause in which she comes in herself."""
        reach = start + self.lexicon.span_of(_TALE)
        if any(self._scope[name].search(self.text, start, reach) for name in ("likewise", "now")):
            return range(0)
        end = stop if (stop := self.text.find("。", start, reach)) >= 0 else reach
        hers = next((at for at, _end, who in self._people if who == "me" and start < at < end), None)
        return range(start, end if hers is None else self.text.rfind("，", start, hers))

    def is_of_long_ago(self, cue: Cue, start: int, end: int) -> bool:
        """A fall or a symptom that was someone's death, or that she had when she was young."""
        if cue.kind not in _BODILY or cue.sign in ("help", "fire") or self.time_at(end - 1)[0] in ("now", "lately"):
            return False
        return any(start in tale for tale in self._deathbeds) or self._is_dated_afterwards(end, self._ages)

    def _is_dated_afterwards(self, end: int, datings: Sequence[int]) -> bool:
        """She adds how long ago it was, and does not mean the last time that it happened."""
        dating = next((at for at in datings if at >= end), None)
        return dating is not None and not self._scope["comparing"].search(self.text, end, dating)

    def _in_time(self, cue: Cue, start: int, end: int) -> Standing:
        if cue.points < 0:
            return Standing.LIVE
        time, since = self.time_at(end - 1)
        if time in ("retold", "dream") or (time == "victim" and cue.kind in _BETWEEN_PEOPLE):
            return Standing.RETOLD
        if (
            cue.kind == "abuse"
            and time != "now"
            and self._scope["bygone"].search(self._before(start) + self.text[start:end])
        ):
            return Standing.UNSURE if self._scope["other"].match(self.text, start) else Standing.PAST
        if self._over >= end and not (cue.kind in _BETWEEN_PEOPLE and time in ("now", "lately")):
            return Standing.PAST
        is_recent = time == "now" or (cue.kind in _BETWEEN_PEOPLE and time == "lately")
        if not is_recent and self._is_dated_afterwards(end, self._datings):
            return Standing.PAST
        if self.is_of_long_ago(cue, start, end):
            return Standing.PAST
        if time in ("frame", "date") or (time == "weeks" and cue.kind in _BODILY):
            between = self.text[since:start]
            has_moved_on = "。" in between or (time == "date" and cue.kind not in _BODILY and "，" in between)
            return Standing.UNSURE if has_moved_on else Standing.PAST
        return Standing.LATELY if time == "lately" and cue.kind in _BODILY and not cue.lasts else Standing.LIVE

    def _subject(self, start: int, until: int) -> tuple[str, bool]:
        """Who was last named, and whether in the same clause. With no one named, it is she."""
        index = bisect_right(self._people, start, key=lambda mark: mark[0])
        if not index or any(at < until and person == "me" for at, _end, person in self._people[index : index + 2]):
            return "me", True
        named_at, end, person = self._people[index - 1]
        between = self.text[end:start]
        if named_at == start or self._scope["aside"].search(between) or "。" in between:
            return "me", True
        return person, not _BREAK.search(between) and len(between) <= self.lexicon.span_of(_CLAUSE)


@recent(64)
def read(said: str, tongue: str) -> Reading:
    return Reading(plain(said, tongue))

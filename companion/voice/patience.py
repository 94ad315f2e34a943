"""Decides when her turn is over, and meanwhile guesses at each pause what it will have been."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.voice.partner import Partner, Utterance
from companion.voice.telling import Pending, Scribe, Telling, assemble
from companion.voice.turns import Cut, Pcm, Piece, TurnFinder, frames_in
from companion.voice.wording import trails_off
from providers.ports import SAMPLE_RATE

TRAILING_SECONDS = 1.5
"""Added to the wait after a word such as 然后."""
BRIDGE_SECONDS = 0.1
"""The clock stands in for this much audio that is still on its way, so that the wait need not end on a packet."""
STALL_SECONDS = 1.0
"""Audio that stops coming counts as silence after this."""
TICK_SECONDS = 0.02
AFTER_DANGER = frames_in(4000)
"""How long a turn that tells of an emergency may go on: enough for her to add that it was long ago."""


@dataclass(frozen=True)
class Part:
    """A turn, or as much of a monologue as is kept at once. Its pieces may still be with the recogniser."""

    pieces: list[Pending]
    audio: Pcm
    recognitions: int
    last: bool
    forced: bool
    """The sound is still going on."""
    waited_ms: int
    ended_at: float


@dataclass
class _Guess:
    piece: Piece
    pending: Pending | None
    ready: bool = False
    trailing: bool = False


class Patience:
    """`expect` is told the turn as it would be if she said no more, and None when she does go on."""

    def __init__(
        self,
        partner: Partner,
        scribe: Scribe,
        end_of_turn_ms: int,
        eager: bool,
        expect: Callable[[Utterance | None], None],
        hand_over: Callable[[Part], None],
    ) -> None:
        self._partner, self._scribe, self._expect, self._hand_over = partner, scribe, expect, hand_over
        self._wait, self._eager = end_of_turn_ms / 1000, eager
        self._loop = asyncio.get_running_loop()
        self._telling = Telling()
        self._guess: _Guess | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._audio_until: float | None = None
        self._frames_since_danger: int | None = None
        self.finder = TurnFinder()
        self.held = False
        """The button is down, so no pause ends the turn."""
        self.last_words_at = self._loop.time()

    @property
    def awaited(self) -> Pending | None:
        """A recognition that alone stands between her silence and the end of the turn."""
        if self._guess and not self._guess.ready and not self.held and self._silence() >= self._wait:
            return self._guess.pending
        return None

    def is_eager(self, unjudged: int, sounding: bool) -> bool:
        """Whether these samples may bring a pause or the end of the wait, and so should be judged at once."""
        if not self.finder.stirring:
            return False
        nearly_over = (self.finder.silence + unjudged) / SAMPLE_RATE >= self._wait - 2 * BRIDGE_SECONDS
        return nearly_over or not (self._guess or sounding)

    def fall_behind(self) -> None:
        """Audio has arrived that is yet to be judged, so the clock says nothing about her silence."""
        self._audio_until = None

    def add(self, frame: Pcm, probability: float) -> None:
        if cut := self.finder.add(frame, probability):
            self._settle(cut)
        if self._guess and not self.finder.still_guesses(self._guess.piece):
            self._drop_guess()
        if self._frames_since_danger is not None and not self.held:
            self._frames_since_danger += 1
            if self._frames_since_danger >= AFTER_DANGER:
                self.end(forced=True)
        if self.finder.silence >= self._wait * SAMPLE_RATE:
            self.consider()

    def caught_up(self, audio_until: float) -> None:
        """All that has arrived is judged. By the loop's clock, it reaches to `audio_until`."""
        self._audio_until = audio_until
        self.consider()

    def consider(self) -> None:
        self._stop_timer()
        if not self.finder.stirring:
            return
        silence = self._silence()
        over = not self.held and silence >= self._wait
        if not self._guess and self.finder.in_turn and (over or (self._eager and self.finder.paused)):
            self._make_guess()
        # Until her last words are known nothing can be answered, so she loses nothing if the turn stays open.
        unsure = over and self._guess is not None and (self._guess.trailing or not self._guess.ready)
        left = self._wait + TRAILING_SECONDS * unsure - silence
        if over and left <= 0:
            self.end()
        elif not self.held and self._audio_until is not None:
            stalled = self._loop.time() - self._audio_until > BRIDGE_SECONDS
            delay = max(left, TICK_SECONDS) if stalled else left
            self._timer = self._loop.call_later(delay, self._wake, self._loop.time() + delay)

    def end(self, forced: bool = False) -> None:
        self._stop_timer()
        waited_ms = round(1000 * self._silence())
        cut = self.finder.finish()
        if cut and cut.part is not None:
            self._take(cut.piece)
            self._pass_on(cut.part, last=True, forced=forced, waited_ms=waited_ms)
        self._telling, self._frames_since_danger = Telling(), None

    def close(self) -> None:
        """Nothing more is started."""
        self._stop_timer()
        self._guess, self._telling = None, Telling()

    def _silence(self) -> float:
        silence = self.finder.silence / SAMPLE_RATE
        if self._audio_until is None:
            return silence
        since = self._loop.time() - self._audio_until
        return silence + max(min(since, BRIDGE_SECONDS), since - STALL_SECONDS)

    def _wake(self, due: float) -> None:
        if self._loop.time() - due > BRIDGE_SECONDS:
            # It was this process that stalled, and her audio may be waiting to be read.
            self._timer = self._loop.call_later(TICK_SECONDS, self._wake, self._loop.time() + TICK_SECONDS)
        else:
            self.consider()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _recognise(self, piece: Piece) -> Pending | None:
        if not len(piece.audio):
            return None
        self._telling.recognitions += 1
        return self._scribe.begin(piece)

    def _make_guess(self) -> None:
        piece = self.finder.guess()
        self._guess = guess = _Guess(piece, self._recognise(piece))
        if guess.pending:
            guess.pending.add_done_callback(lambda _: self._review_guess())
        self._loop.call_soon(self._review_guess)

    def _review_guess(self) -> None:
        if not (guess := self._guess) or guess.ready:
            return
        pieces = [*self._telling.pieces, *filter(None, [guess.pending])]
        if all(piece.done() and not piece.cancelled() for piece in pieces):
            expected = assemble([piece.result() for piece in pieces])
            guess.ready, guess.trailing = True, expected is not None and trails_off(expected.text)
            in_danger = expected is not None and self._partner.is_urgent(expected.text)
            self._frames_since_danger = (self._frames_since_danger or 0) if in_danger else None
            if expected and self._eager:
                self._expect(expected)
            self.consider()

    def _drop_guess(self) -> None:
        if self._guess and self._guess.pending:
            self._guess.pending.cancel()
        self._guess = None
        self._expect(None)

    def _take(self, piece: Piece) -> Pending | None:
        """Reuses the guess when it was of this very audio."""
        if self._guess and self._guess.piece is piece:
            pending, self._guess = self._guess.pending, None
        else:
            self._drop_guess()
            pending = self._recognise(piece)
        if pending:
            self._telling.pieces.append(pending)
        return pending

    def _settle(self, cut: Cut) -> None:
        if pending := self._take(cut.piece):
            pending.add_done_callback(partial(self._review_piece, self._telling))
        self._expect(None)
        if cut.part is not None:
            self._pass_on(cut.part, last=False)

    def _review_piece(self, telling: Telling, pending: Pending) -> None:
        if pending.cancelled() or telling is not self._telling:
            return
        if pending.result().words:
            self.last_words_at = self._loop.time()
        if not self.held and telling.must_end(pending.result(), self._partner):
            self.end(forced=True)
        self._review_guess()

    def _pass_on(self, audio: Pcm, last: bool, forced: bool = False, waited_ms: int = 0) -> None:
        telling = self._telling
        part = Part(telling.pieces, audio, telling.recognitions, last, forced, waited_ms, self._loop.time())
        telling.pieces, telling.recognitions = [], 0
        self._hand_over(part)

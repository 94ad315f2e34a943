"""The firmware's playback queue and speaking state, worked out from when each message arrived."""

from dataclasses import dataclass, field
from enum import StrEnum

QUEUE_PACKETS = 40
SWITCH_SECONDS = 0.02
"""How long after `tts start` the firmware is taken to empty its queue. Nobody has measured it."""
GAP_SECONDS = 0.06
"""The longest that the speaker may run dry within a reply."""
CLIP_SECONDS = 0.03


class Flaw(StrEnum):
    OVERFLOW = "overflow"
    GAP = "gap"
    OUTSIDE_SPEAKING = "audio outside the speaking state"
    CLIPPED = "clipped ending"
    PROTOCOL = "protocol"


@dataclass(frozen=True)
class Fault:
    flaw: Flaw
    detail: str

    def __str__(self) -> str:
        return f"{self.flaw}: {self.detail}"


@dataclass
class Reply:
    """From one `tts start` to its `tts stop`. The ready tone is one with no sentences."""

    started_at: float
    stopped_at: float | None = None
    sentences: list[tuple[float, str]] = field(default_factory=list)
    packets: list[bytes] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)
    """When each of the packets came."""
    interrupted: bool = False
    """She tapped, or spoke over it."""
    queued_at_stop: float = 0
    """Seconds of audio still to be heard when `tts stop` came."""

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.sentences)


class Speaker:
    def __init__(self, gap_seconds: float = GAP_SECONDS) -> None:
        self.faults: list[Fault] = []
        self.replies: list[Reply] = []
        self.current: Reply | None = None
        self.plays_until = 0.0
        self._gap_seconds = gap_seconds
        self._drops_audio = False

    def start(self, at: float) -> None:
        if self.current:
            self.fault(Flaw.PROTOCOL, "`tts start` came while speaking")
            return
        self.current, self.plays_until, self._drops_audio = Reply(at), at, False
        self.replies.append(self.current)

    def leave(self) -> None:
        """Her button has taken the device out of the speaking state, and packets are still on their way."""
        self._drops_audio = True

    def packet(self, packet: bytes, seconds: float, at: float) -> None:
        reply = self.current
        if reply is None:
            self.fault(Flaw.OUTSIDE_SPEAKING, "a packet came with no `tts start` before it")
        elif at < reply.started_at + SWITCH_SECONDS:
            self.fault(Flaw.OUTSIDE_SPEAKING, "a packet came right behind `tts start`")
        elif self.plays_until - at > QUEUE_PACKETS * seconds:
            self.fault(Flaw.OVERFLOW, f"a packet came with {QUEUE_PACKETS} already queued")
        elif not self._drops_audio:
            if reply.packets and not reply.interrupted and (gap := at - self.plays_until) > self._gap_seconds:
                self.fault(Flaw.GAP, f"the speaker ran dry for {gap * 1000:.0f} ms")
            self.plays_until = max(self.plays_until, at) + seconds
            reply.packets.append(packet)
            reply.arrivals.append(at)

    def stop(self, at: float, cause: str = "`tts stop`") -> None:
        if reply := self.current:
            self.current, reply.stopped_at, reply.queued_at_stop = None, at, max(0, self.plays_until - at)
            if reply.queued_at_stop > CLIP_SECONDS and not reply.interrupted:
                self.fault(Flaw.CLIPPED, f"{cause} came with {reply.queued_at_stop * 1000:.0f} ms unplayed")

    def fault(self, flaw: Flaw, detail: str) -> None:
        if (fault := Fault(flaw, detail)) not in self.faults:
            self.faults.append(fault)

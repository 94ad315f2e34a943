"""How much a device may send, whatever its wire format."""

import time

BURST_SECONDS = 180.0
"""It lets a stalled network catch up, or a client play a file at speed."""
SECONDS_A_SECOND = 4.0


class Allowance:
    """Counted in seconds of audio."""

    def __init__(self, *, bytes_a_second: int, for_a_packet: float, for_a_command: float) -> None:
        self._bytes_a_second, self._for_a_packet, self._for_a_command = bytes_a_second, for_a_packet, for_a_command
        self._left = BURST_SECONDS
        self._counted_at = time.monotonic()

    def covers(self, frame: bytes | str) -> bool:
        now = time.monotonic()
        self._left = min(BURST_SECONDS, self._left + (now - self._counted_at) * SECONDS_A_SECOND)
        self._counted_at = now
        least = self._for_a_packet if isinstance(frame, bytes) else self._for_a_command
        self._left -= max(least, len(frame) / self._bytes_a_second)
        return self._left >= 0

    def spend(self, seconds: float) -> None:
        """For a packet whose size does not tell how much audio it holds."""
        self._left -= max(0, seconds - self._for_a_packet)

"""Plays files as her turns, and reports what came back."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from devices.simulator import SimulatorError, audio
from devices.simulator.session import Session
from devices.simulator.speaker import Reply
from providers.sound.opus import PACKET_SECONDS

TONE_WAIT_SECONDS = 2


@dataclass(frozen=True)
class Clip:
    name: str
    packets: list[bytes]


async def perform(
    session: Session, clips: Sequence[Clip], report: Callable[[str], None], patience: float, barge_in: float | None
) -> None:
    """`barge_in` is how many seconds of each reply are heard before she cuts in."""
    for clip in clips:
        if session.closed:
            raise SimulatorError(f"The server hung up before {clip.name} was played.")
        seen, began = len(session.messages), asyncio.get_running_loop().time()
        try:
            speaking = await asyncio.wait_for(
                session.say(clip.packets), len(clip.packets) * PACKET_SECONDS + patience + 1
            )
        except TimeoutError:
            raise SimulatorError("The microphone stayed shut: no `tts stop` came.") from None
        # A pause in the file may have ended her turn already, and then the rest may have gone unheard.
        ended = speaking.sent_at[-1] if speaking.sent_at else began
        with suppress(TimeoutError):
            await asyncio.wait_for(session.reply(ended, finished=False), patience)
        replies = [reply for reply in session.speaker.replies if reply.started_at > began and reply.sentences]
        if replies:
            await _hear_out(session, replies[-1], patience, barge_in, more=clip is not clips[-1])
        for _, message in session.messages[seen:]:
            if line := _line(message):
                report(line)
        if speaking.lost:
            report(f"{speaking.lost * PACKET_SECONDS:.1f} s of {clip.name} fell while the microphone was shut.")
        if not replies:
            raise SimulatorError(f"No reply came to {clip.name}.")
        if replies[-1].arrivals and (delay := replies[-1].arrivals[0] - ended) > 0:
            report(f"First audio came {delay * 1000:.0f} ms after the end of {clip.name}.")


async def await_tone(session: Session) -> None:
    with suppress(TimeoutError):
        replies = session.speaker.replies
        await asyncio.wait_for(session.until(lambda: replies and replies[0].stopped_at), TONE_WAIT_SECONDS)


def save(session: Session, folder: Path) -> None:
    replies = session.speaker.replies
    for number, reply in enumerate((reply for reply in replies if reply.sentences), 1):
        (folder / f"reply-{number}.wav").write_bytes(audio.wav(reply.packets))
    (folder / "heard.wav").write_bytes(audio.wav([packet for reply in replies for packet in reply.packets]))
    lines = [line for _, message in session.messages if (line := _line(message))]
    (folder / "captions.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    origin = session.messages[0][0]
    timed = [{"ms": round((at - origin) * 1000), **message} for at, message in session.messages]
    log = [json.dumps(message, ensure_ascii=False) for message in timed]
    (folder / "messages.jsonl").write_text("".join(f"{line}\n" for line in log), encoding="utf-8")


async def _hear_out(session: Session, reply: Reply, patience: float, barge_in: float | None, more: bool) -> None:
    if barge_in is not None:
        with suppress(TimeoutError):
            await asyncio.wait_for(session.until(lambda: reply.stopped_at), barge_in)
        if more and session.mode != "auto":
            return  # her next turn is the interruption
        if not reply.stopped_at:
            await session.abort()
    while not reply.stopped_at:
        heard = len(reply.packets)
        with suppress(TimeoutError):
            await asyncio.wait_for(session.until(lambda: reply.stopped_at), patience)
        if not reply.stopped_at and len(reply.packets) == heard:
            raise SimulatorError("A reply never ended with `tts stop`.")


def _line(message: dict[str, object]) -> str | None:
    match message:
        case {"type": "stt", "text": text}:
            return f"Elder: {text}"
        case {"type": "tts", "state": "sentence_start", "text": text}:
            return f"Weilu: {text}"
        case {"type": "alert", "message": text}:
            return f"Alert: {text}"
    return None

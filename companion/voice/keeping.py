"""Getting her turn into the partner's hands."""

import asyncio
import logging

from companion.voice.line import Line, Notice
from companion.voice.partner import CallEnded, Heard, Partner, Timings, Utterance

logger = logging.getLogger(__name__)

PAUSES_SECONDS = (0, 0.1, 0.5)
"""Before each try. A lost connection is replaced at the next."""


async def keep(partner: Partner, line: Line, utterance: Utterance, timings: Timings) -> Heard | None:
    """None when it could not be kept, and she has been told so."""
    for pause in PAUSES_SECONDS:
        if pause:
            await asyncio.sleep(pause)
        try:
            heard = await partner.hear(utterance, timings)
        except CallEnded:
            raise
        except Exception:
            logger.exception("A turn could not be kept")
        else:
            if not heard.kept:
                line.tell(Notice.NOT_SAVED)
            return heard
    line.tell(Notice.NOT_SAVED)
    return None

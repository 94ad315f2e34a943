"""One reply, as speakable sentences: by script, by a language model, or by the built-in listener."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from companion.replies import guide, prompting
from companion.replies.builtin.listener import listen
from companion.replies.call import Call
from companion.replies.cleaner import Cleaner, is_question, sentences, spoken_length
from companion.replies.hearing import moods, mourning
from companion.replies.lexicon import parse
from companion.replies.moment import Moment as Moment
from companion.replies.scripts import scripted_reply
from companion.voice.sentences import joined
from providers.ports import Chat, Message, ProviderError

logger = logging.getLogger(__name__)

MAX_SENTENCES = 4
MAX_SPOKEN_LENGTH = 360
"""About 120 Chinese characters or 65 English words."""
_MAX_STREAMED_CHARACTERS = 4000
_A_NOD = 24
"""A sentence no longer than this may be said again."""
_PRAISE_GAP = 4
_EMBEDDER_WAIT_SECONDS = 0.5


async def respond(moment: Moment, chat: Chat | None) -> AsyncGenerator[str, None]:
    """Never empty. It stores nothing, so it may be cancelled at any point."""
    call, reply, messages = await asyncio.to_thread(_read, moment, chat is not None)
    async with aclosing(_answer(call, reply, messages, chat)) as answer:
        async for sentence in answer:
            # An aside that asks something takes the place of the reply's own question.
            if reply or not (is_question(sentence) and any(map(is_question, sentences(moment.aside)))):
                yield sentence
    for sentence in () if reply else sentences(moment.aside):
        yield sentence


async def _answer(call: Call, reply: str, messages: list[Message], chat: Chat | None) -> AsyncGenerator[str, None]:
    if not reply and chat is not None:
        has_spoken = False
        try:
            async with aclosing(_from_model(call, chat.stream(messages))) as answer:
                async for sentence in answer:
                    has_spoken = True
                    yield sentence
        except ProviderError as error:
            logger.warning("The chat model failed: %s", error)
        if has_spoken:
            return
    reply = reply or await asyncio.to_thread(listen, call, await _sounds_heavy(call))
    has_asked = False
    for sentence in sentences(reply):
        if not (has_asked and is_question(sentence)):
            has_asked = has_asked or is_question(sentence)
            yield sentence


def _read(moment: Moment, for_model: bool) -> tuple[Call, str, list[Message]]:
    call = Call(moment)
    reply = moment.settled or scripted_reply(call)
    return call, reply, prompting.messages(call) if for_model and not reply else []


async def _sounds_heavy(call: Call) -> bool:
    try:
        return await asyncio.wait_for(asyncio.to_thread(moods.sounds_heavy, call.line), _EMBEDDER_WAIT_SECONDS)
    except TimeoutError:  # The embedder is still loading, and will be ready for a later turn.
        return False


async def _from_model(call: Call, stream: AsyncIterator[str]) -> AsyncGenerator[str, None]:
    count, length, has_asked, opening, held = 0, 0, False, "", ""
    may_ask = await asyncio.to_thread(guide.move, call) not in (guide.Move.STAY, guide.Move.LISTEN)
    async with aclosing(_streamed_sentences(stream)) as streamed:
        async for sentence, is_whole in streamed:
            # The rest of a sentence is judged with its opening clause, and shares its fate.
            whole = joined([opening, sentence])
            opening = "" if is_whole else sentence
            if not is_whole and (not may_ask or call.limits.names_departed(sentence)):
                held = sentence  # It may turn out to open a question that must not be asked.
                continue
            sentence, held = joined([held, sentence]), ""
            if (is_question(sentence) and (has_asked or not may_ask)) or not may_say(call, whole):
                continue
            if _is_habit(call, whole):
                continue
            count, length = count + is_whole, length + spoken_length(sentence)
            if length > MAX_SPOKEN_LENGTH:
                return
            has_asked = has_asked or is_question(sentence)
            yield sentence
            if count == MAX_SENTENCES:
                return


async def _streamed_sentences(stream: AsyncIterator[str]) -> AsyncGenerator[tuple[str, bool], None]:
    """Each with whether it ends a sentence. The first clause does not wait for that, so that speech can begin."""
    cleaner, characters, has_begun = Cleaner(), 0, False
    try:
        async for chunk in stream:
            for sentence in cleaner.feed(chunk[: _MAX_STREAMED_CHARACTERS - characters]):
                has_begun = True
                yield sentence, True
            if not has_begun and (clause := cleaner.take_clause()):
                has_begun = True
                yield clause, False
            characters += len(chunk)
            if characters >= _MAX_STREAMED_CHARACTERS:
                return
        for sentence in cleaner.finish():
            yield sentence, True
    finally:
        if isinstance(stream, AsyncGenerator):
            await stream.aclose()


def may_say(call: Call, sentence: str) -> bool:
    """No secret, no false promise, no life of its own, nothing declined, and no asking after the dead."""
    line = parse(sentence, call.language)
    if line.has("listening.secret") or line.has("model.unsayable"):
        return False
    if call.limits.names_departed(sentence) and mourning.takes_for_living(line):
        return False
    if is_question(sentence) and call.limits.was_asked(sentence):
        return False
    return not call.is_off_limits(sentence, unless_she_raised_it=True)


def _is_habit(call: Call, sentence: str) -> bool:
    """A line that she has heard already, or praise that follows praise."""
    if spoken_length(sentence) > _A_NOD and not call.is_new(sentence):
        return True
    praised = [parse(text, call.language).has("guide.praise") for text in (sentence, *call.replies[-_PRAISE_GAP:])]
    return praised[0] and any(praised[1:])

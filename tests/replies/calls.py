"""A call with the companion, kept in memory."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from companion.brief.types import Brief, Fact, Persona
from companion.replies.responder import Moment, respond
from memory.ranking import Candidate, rank
from providers.ports import Message

NOW = datetime(2026, 5, 12, 18, 30, tzinfo=ZoneInfo("Asia/Shanghai"))
RULES = "The persona's rules."


def fact(text, category="habit", days_ago=3, **fields):
    return Fact(f"id-{abs(hash(text))}", text, category, NOW - timedelta(days=days_ago), **fields)


def questions(reply):
    return reply.count("?") + reply.count("？")


class Talk:
    def __init__(self, language="zh-Hans", memories=(), chat=None, **brief):
        self.brief = replace(Brief(language, NOW), **brief)
        self.memories = {memory.id: memory for memory in memories}
        self.chat = chat
        self.history = []

    def moment(self, text, doubtful=False):
        candidates = [Candidate(memory.id, memory.text, memory.category, None) for memory in self.memories.values()]
        recalled = tuple(self.memories[key] for key in rank(text, None, candidates))
        return Moment(Persona("1", RULES), self.brief, tuple(self.history), text, doubtful, recalled, NOW)

    async def say(self, text, doubtful=False):
        spoken = [sentence async for sentence in respond(self.moment(text, doubtful), self.chat)]
        reply = (" " if self.brief.language == "en" else "").join(spoken)
        self.history += [Message("user", text), Message("assistant", reply)]
        return reply

    async def say_all(self, *lines):
        return [await self.say(line) for line in lines]


class ScriptedChat:
    id = "scripted"

    def __init__(self, *chunks):
        self.chunks = chunks
        self.requests = []
        self.closed = False

    async def stream(self, messages):
        self.requests.append(messages)
        try:
            for chunk in self.chunks:
                if isinstance(chunk, Exception):
                    raise chunk
                yield await chunk() if callable(chunk) else chunk
        finally:
            self.closed = True

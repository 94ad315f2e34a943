"""Which words a request covers. It errs towards too many: a fact can be told again, and a secret cannot be untold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from companion.privacy.history import History
from companion.privacy.requests import Ask, Request, find_request
from companion.privacy.sentences import Sentence, Topic, is_about, sentences_of, topic_of, weight
from core.models import Turn
from providers.text import fold

LONGEST_PASSAGE = 30
"""Sentences on each side."""
ONE_BREATH = 4
"""Sentences of the request's own turn, on each side, that need no other tie to it."""
_TELLING = 1.5
"""The weight of words beside a request that makes them the secret itself."""


@dataclass
class Reach:
    asking: list[Sentence]
    """The request, and what she said in the same breath."""
    told: list[Sentence] = field(default_factory=list)
    topic: Topic = field(default_factory=Topic)
    awaited: bool = False
    """She has yet to tell it, or may have."""
    found: bool = True
    everything: bool = False


def reach_of(request: Request, history: History) -> Reach:
    flow = history.around(history.turn)
    asking = _breath(request, history.of([history.turn]))
    earlier = [s for s in flow[: flow.index(asking[0])] if s.says_something]
    if request.ask is Ask.NOT_HERS:
        return Reach(asking, history.of(s.turn for s in earlier[-1:]), found=bool(earlier))

    def says(name: str) -> bool:
        return any(sentence.has(name) for sentence in asking)

    rest = _beside(request, asking)
    apart = [s for s in asking if not any(s.start < end and start < s.end for start, end in request.found)]
    topic = topic_of(rest) | Topic(delicate=_topic(apart).delicate)
    if says("everything") and not topic:
        return Reach(asking, everything=request.ask is Ask.FORGET, told=history.recent)
    if says("whole_call"):
        return Reach(asking, history.of(history.hers.filter(conversation=history.turn.conversation_id)))
    tells = weight(topic.things) >= _TELLING or bool(topic.matters)
    # A word or two with no subject of their own are a name for it, however she puts them.
    is_bare = 1 <= weight(topic.things) <= 2 and not request.lexicon.has("whole", fold(rest)) and not apart
    names = says("naming") or (is_bare and not earlier)
    seeds = history.named(topic) if topic and (names or not tells) and not says("announcing") else []
    if says("just_now") or not (names or says("another_day")):
        seeds = [s for s in seeds if s.turn.conversation_id == history.turn.conversation_id]
    reach, is_guess = Reach(asking, topic=topic), not seeds and says("another_day")
    if says("announcing") and not says("just_now"):
        reach.awaited = True
    elif not seeds and says("another_day") and says("naming") and not says("just_now"):
        seeds = (history.alike(rest) if topic else []) or _likeliest(history.last_conversation(), bool(topic))
        reach.found = bool(seeds) or tells
    elif not seeds and (topic or topic.matters) and says("naming") and not says("just_now") and not earlier:
        seeds = history.alike(rest)
        reach.found = bool(seeds) or tells
    elif not seeds and (not tells or says("just_now")):
        seeds = earlier[-1:] or ([] if not says("pointing_back") else _said_last(history, says("just_now")))
        if seeds and seeds[0].stands_apart:
            # Small talk may have come between. It is spared only if she named something else.
            is_named = bool(topic.things) and says("naming") and not says("pointing_back")
            meant = [s for s in earlier[-ONE_BREATH:] if s.topic.matters or (is_named and not s.is_everyday)][-1:]
            seeds = meant if meant and is_named else [*seeds, *meant]
        # "Don't tell my daughter", after small talk or before anything, may be about what comes next.
        reach.awaited = not seeds or (seeds[0].is_everyday and not says("pointing_back"))
        if seeds and seeds[0].turn != history.turn:
            seeds += [s for s in history.of([seeds[0].turn]) if not s.is_everyday][-ONE_BREATH:]
    elif not seeds and says("naming"):
        seeds = history.alike(rest)
    if says("both"):
        seeds = [*seeds, *(s for s in earlier[-2 * ONE_BREATH :] if not s.is_everyday)]
    told = _passages(history, seeds, is_guess or says("several"))
    if tells:
        told += _before(flow, asking[0], topic, several=False)
    told += _after(flow, asking[-1], topic | _topic(told), reach.awaited and not tells)
    reach.topic = topic | _topic(told)
    retold = [s for known in (topic, *(s.topic for s in seeds)) if known for s in history.retellings(known)]
    reach.told = list(dict.fromkeys([*told, *_passages(history, [s for s in retold if s not in told], several=False)]))
    return reach


def carries_on(sentence: Sentence, topic: Topic, promised: bool) -> bool:
    """Whether it belongs to the passage before it. One that she `promised` to tell lasts until she plainly moves on."""
    if sentence.has("permitting"):
        return False
    if sentence.turns_away:
        return bool(sentence.topic.delicate or topic.things_in(sentence)) and is_about(sentence, topic)
    if is_about(sentence, topic) or sentence.has("hanging"):
        return True
    if promised and not (sentence.has("everyday") and sentence.has("whole")):
        return True
    return not sentence.is_everyday and (promised or sentence.is_fragment)


def topic_under(turn: Turn, start: int, end: int) -> Topic:
    """What that part of a turn is about, any request in it aside."""
    topic = Topic()
    for sentence in sentences_of(turn):
        if start < sentence.end and sentence.start < end:
            request = find_request(sentence.text)
            topic |= topic_of(_without(request, sentence.text, 0)) if request else sentence.topic
    return topic


def _breath(request: Request, line: list[Sentence]) -> list[Sentence]:
    asked = [i for i, s in enumerate(line) if any(s.start < end and start < s.end for start, end in request.found)]
    first, last = asked[0], asked[-1]
    while first > max(0, asked[0] - ONE_BREATH) and not line[first].has("shifting"):
        # An everyday remark stays, once a sentence after it has told something that stands alone.
        stands_alone = line[first].topic.matters and not (line[first].is_fragment or line[first].has("pronoun"))
        if line[first - 1].has("permitting") or (stands_alone and line[first - 1].is_everyday):
            break
        first -= 1
    while last < min(len(line) - 1, asked[-1] + ONE_BREATH) and not line[last + 1].turns_away:
        last += 1
    return line[first : last + 1]


def _beside(request: Request, asking: list[Sentence]) -> str:
    return _without(request, "".join(sentence.text for sentence in asking), asking[0].start)


def _without(request: Request, text: str, offset: int) -> str:
    """The text less the asking, and less whom it is to be kept from. A name for the matter may sit inside a request."""
    lexicon, folded, kept = request.lexicon, request.folded[offset : offset + len(text)], list(text)
    names = ("wrapping", "dont", "hearing")
    for found in (found for name in names for found in lexicon[name].finditer(folded)):
        kept[found.start() : found.end()] = " " * len(found[0])
    return "".join(kept)


def _topic(sentences: Sequence[Sentence]) -> Topic:
    return reduce(or_, (sentence.topic for sentence in sentences), Topic())


def _likeliest(conversation: list[Sentence], named: bool) -> list[Sentence]:
    """For "what I told you last time"."""
    said = [sentence for sentence in conversation if sentence.says_something]
    delicate = [sentence for sentence in said if sentence.topic.delicate]
    return delicate or [sentence for sentence in said if not sentence.is_everyday] or ([] if named else said)


def _said_last(history: History, just_now: bool) -> list[Sentence]:
    """She rang off, thought better of it, and rang again."""
    said = [sentence for sentence in history.last_conversation() if sentence.says_something]
    is_fresh = said and (history.turn.said_at - said[-1].turn.said_at).total_seconds() < 3600
    return ([s for s in said if s.topic.delicate] or said)[-1:] if just_now or is_fresh else []


def _passages(history: History, seeds: Sequence[Sentence], several: bool) -> list[Sentence]:
    told: dict[Sentence, None] = {}
    for seed in seeds:
        if seed not in told:
            flow = history.around(seed.turn)
            found = [*_before(flow, seed, seed.topic, several), seed]
            told |= dict.fromkeys([*found, *_after(flow, seed, _topic(found), promised=False)])
    return list(told)


def _before(flow: list[Sentence], first: Sentence, topic: Topic, several: bool) -> list[Sentence]:
    found: list[Sentence] = []
    for sentence in flow[: flow.index(first)][::-1][:LONGEST_PASSAGE]:
        if not sentence.says_something:
            continue
        if first.has("shifting") or first.has("announcing") or sentence.has("permitting"):
            break
        leans = first.is_fragment or ((several or first.has("hanging")) and not sentence.stands_apart)
        if sentence.stands_apart and first.topic.matters and first.has("whole"):
            leans = False
        if not (leans or is_about(sentence, topic)):
            break
        found.append(first := sentence)
        topic |= sentence.topic
    return found


def _after(flow: list[Sentence], last: Sentence, topic: Topic, promised: bool) -> list[Sentence]:
    found: list[Sentence] = []
    for sentence in flow[flow.index(last) + 1 :][:LONGEST_PASSAGE]:
        if not sentence.says_something:
            continue
        if not ((promised and not found) or carries_on(sentence, topic, promised)):
            break
        found.append(sentence)
        topic |= sentence.topic
    return found

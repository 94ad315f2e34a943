"""The listener's use of memories: answering from them, suggesting from them, and now and then a link to one."""

from collections.abc import Iterator
from datetime import timedelta

from companion.brief.types import Fact
from companion.replies import guide
from companion.replies.builtin import echoes
from companion.replies.call import Call
from companion.replies.cleaner import sentences, spoken_length
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.lexicon import Line, parse
from memory.ranking import Candidate, rank
from memory.ranking.evidence import asks, is_pastime
from memory.ranking.terms import NAMING, SYNONYM_MARK, keywords, read

_HEALTH = frozenset({"sleep", "medication", "discomfort"})
_DEEDS = frozenset({"event", "activity"})
_THIS_CALL = "call"
_PLAIN_FRAMES = ("remembered", "remembered_just_now")
_LONGEST_VOLUNTEERED = 90
_LONGEST_ANSWER = 240
_REPLIES_BETWEEN_LINKS = 4


def asks_schedule(call: Call) -> bool:
    return "schedule" in asks(read(call.moment.text)) and call.line.has("listening.enquiring")


def answer(call: Call) -> str:
    """From what she has told, or plainly that she has not."""
    about_plans = asks_schedule(call)
    facts = [fact for fact in (*_said_in_call(call), *call.moment.recalled) if _answers(call, fact, about_plans)]
    if not facts:
        return call.always("nothing_planned" if about_plans else "not_told")
    reply = _recounted(call, facts[0])
    if about_plans and len(facts) > 1 and _frame(call, facts[1]) in _PLAIN_FRAMES:
        reply += " " + call.always("remembered_too", fact=_worded(call, facts[1]))
    return reply


def answer_if_known(call: Call) -> str:
    """For a question that is not plainly about her memories, only a memory that holds what it asks will do."""
    facts = [fact for fact in call.moment.recalled if _wanted(call) and _answers(call, fact, about_plans=False)]
    return _recounted(call, facts[0]) if facts else ""


def recollection(call: Call) -> str:
    """She asks after "that computer last week", or what she was doing last Tuesday. It needs no question mark."""
    if call.intent is not Intent.NONE or not _recollects(call.line) or call.line.has("echo.retelling"):
        return ""
    facts = [fact for fact in call.moment.recalled if _answers(call, fact, about_plans=False)]
    asked = read(call.moment.text)
    if call.line.has("listening.what_then"):
        facts = [fact for fact in facts if fact.category in _DEEDS]
    elif asked.lexicon.recollecting.search(asked.folded):
        # Recall then brings whatever she said at that time, and it may be about something else.
        named = rank(call.moment.text, None, [Candidate(fact.id, fact.text, fact.category, None) for fact in facts])
        facts = [fact for fact in facts if fact.id in named]
    if facts:
        return _recounted(call, facts[0])
    # A marked question may yet be answered from the library, and one inside a story wants no answer.
    is_left = call.line.has("text.question") and not call.line.has("listening.what_then")
    return "" if is_left or guide.is_in_story(call) else call.always("not_told")


def _recollects(line: Line) -> bool:
    return line.has("listening.referring") or line.has("listening.what_then")


def suggestion(call: Call) -> str:
    """When she does not know what to do, eat or listen to: something that she said she likes."""
    if not _wants_ideas(call.line) or call.line.has("text.past"):
        return ""
    wants_pastime = not call.line.has("listening.wanting_ideas")
    for fact in _volunteerable(call, (*call.moment.recalled, *_said_in_call(call))):
        memory, worded = read(fact.text), _worded(call, fact, after_you=True)
        if fact.about != "self" or memory.lexicon.dislike.search(memory.folded):
            continue
        if wants_pastime and is_pastime(memory, fact.category):
            key = "suggest_walk" if _parsed(call, fact).has("echo.walking") else "suggest_pastime"
            return call.fresh(key, fact=worded, when=_time_in_question(call))
        if not wants_pastime and fact.category in ("preference", "habit", "diet"):
            return call.fresh("suggest", fact=worded)
    return call.fresh("no_idea") if call.line.has("listening.at_a_loss") else ""


def just_suggested(call: Call) -> bool:
    return bool(call.earlier) and _wants_ideas(call.earlier[-1])


def _wants_ideas(line: Line) -> bool:
    return "pastime" in asks(read(line.original)) or line.has("listening.wanting_ideas")


def _time_in_question(call: Call) -> str:
    asked, today = read(call.moment.text), call.moment.now.date()
    if "tomorrow" in asked.days:
        return call.phrases.day(today + timedelta(days=1), today)
    return str(call.phrases.calendar["this_evening"]) if "evening" in asked.times else call.phrases.day(today, today)


def warning(call: Call) -> str:
    """The one matter of health that is volunteered: an allergy, when she speaks of being treated."""
    if call.line.has("listening.treatment") and not call.line.has("listening.allergy"):
        for fact in call.moment.recalled:
            if fact.about == "self" and _parsed(call, fact).has("listening.drug_allergy") and _may_raise(call, fact):
                return call.fresh("allergy", fact=_worded(call, fact, after_you=True))
    return ""


def link(call: Call) -> str:
    """A memory about the very person or thing that she has named, when it adds to what she said."""
    openings = [line.partition("{")[0] for line in call.phrases.lines["linked"]]
    if any(opening in reply for reply in call.replies[-_REPLIES_BETWEEN_LINKS:] for opening in openings):
        return ""
    named = {term for term, weight in read(call.moment.text).terms.items() if weight >= NAMING}
    told = frozenset().union(*(keywords(line.original) for line in (*call.earlier, call.line)))
    for fact in _volunteerable(call, call.moment.recalled[:1]):
        known = keywords(fact.text)
        if known & named and len(known - told) * 2 >= len(known) and fact.category != "plan":
            return call.fresh("linked", fact=_worded(call, fact))
    return ""


def _said_in_call(call: Call) -> list[Fact]:
    """What she said minutes ago is not yet a memory, but she would not expect it to be forgotten."""
    turns: list[list[str]] = []
    for line in call.earlier:
        intent = intent_of(line)
        if line.original in call.moment.misheard:
            continue
        if intent is Intent.CORRECTION:
            doubted = keywords(line.original)
            turns = [[text for text in turn if not doubted & keywords(text)] for turn in turns[:-1]]
        elif intent is Intent.NONE and not (
            line.has("text.question") or _recollects(line) or asks(read(line.original))
        ):
            turns.append(sentences(line.original))
    told = [text for turn in turns for text in turn]
    category = {text: "habit" if parse(text, call.language).has("listening.routine") else "event" for text in told}
    candidates = [Candidate(text, text, category[text], None) for text in reversed(category)]
    return [
        Fact(_THIS_CALL, text, category[text], call.moment.now) for text in rank(call.moment.text, None, candidates)
    ]


def _answers(call: Call, fact: Fact, about_plans: bool) -> bool:
    """Being on the subject is not enough: her husband's age does not answer for his name."""
    told = _parsed(call, fact)
    if told.has("listening.secret") or spoken_length(fact.text) > _LONGEST_ANSWER or call.is_off_limits(fact.text):
        return False
    if call.line.has("listening.errands"):
        return fact.category == "plan"
    if about_plans:
        return fact.category == "plan" or bool(read(fact.text).lexicon.recurring.search(told.folded))
    people = {term for term in keywords(call.moment.text) if term.startswith(SYNONYM_MARK)}
    if people and not people & keywords(fact.text):
        return False
    wanted = _wanted(call)
    return not wanted or told.has(f"given.{wanted}")


def _wanted(call: Call) -> str:
    askings = call.line.lexicon.tables["wanted"]
    return next((name for name, asking in askings.items() if asking.search(call.line.folded)), "")


def _volunteerable(call: Call, facts: tuple[Fact, ...]) -> Iterator[Fact]:
    for fact in facts:
        is_light = fact.category not in _HEALTH and not _parsed(call, fact).has("listening.sensitive")
        if is_light and _may_raise(call, fact) and not call.has_said(_worded(call, fact, after_you=True)):
            yield fact


def _may_raise(call: Call, fact: Fact) -> bool:
    return (
        spoken_length(fact.text) <= _LONGEST_VOLUNTEERED
        and _frame(call, fact) in _PLAIN_FRAMES
        and not _parsed(call, fact).has("listening.secret")
        and call.may_volunteer(fact.text)
    )


def _recounted(call: Call, fact: Fact) -> str:
    frame = _frame(call, fact)
    text = plain(fact.text) if frame == "remembered_verbatim" else _worded(call, fact)
    return call.always(frame, fact=text, date=call.phrases.month_day(fact.said_at.astimezone(call.moment.now.tzinfo)))


def _frame(call: Call, fact: Fact) -> str:
    told = _parsed(call, fact)
    if told.has("echo.quoting") or not echoes.can_say_back(told, call.language):
        return "remembered_verbatim"
    if fact.id == _THIS_CALL:
        return "remembered_just_now"
    is_stale = fact.said_at.astimezone(call.moment.now.tzinfo).date() != call.moment.now.date()
    return "remembered_on" if is_stale and told.has("echo.relative_time") else "remembered"


def _worded(call: Call, fact: Fact, after_you: bool = False) -> str:
    """The fact as said to her today: "I" turned, and yesterday's "tomorrow" become "today"."""
    told = _parsed(call, fact)
    own = told.lexicon["echo.own"].match(told.folded) if after_you else None
    text = parse(echoes.turned(told, call.language, own.end() if own else 0), call.language)
    said_on, today = fact.said_at.astimezone(call.moment.now.tzinfo).date(), call.moment.now.date()
    if said_on == today or told.has("echo.relative_time"):
        return text.original
    worded = text.original
    for match in reversed(list(told.lexicon.any_of(list(told.lexicon.days)).finditer(text.folded))):
        offset, rest = told.lexicon.days[match[0]]
        day = call.phrases.day(said_on + timedelta(days=offset), today)
        worded = worded[: match.start()] + day + rest + worded[match.end() :]
    return worded


def _parsed(call: Call, fact: Fact) -> Line:
    return parse(plain(fact.text), call.language)


def plain(text: str) -> str:
    """As one sentence without its stop, so that it can stand inside another."""
    parts = [sentence.rstrip("。.！!？?，,；; ") for sentence in sentences(text)]
    return ("，" if parse(text, "en").lexicon.chinese else ", ").join(parts)

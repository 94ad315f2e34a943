"""What the listener says when she has no topic: the lead, a choice of where to begin, or a question from the bank."""

import re

from companion.replies import bank, guide
from companion.replies.builtin import echoes, following, remembering
from companion.replies.call import Call
from companion.replies.guide import Move
from companion.replies.hearing import moods
from companion.replies.hearing.intents import Intent
from companion.replies.lexicon import Line, parse
from providers.ports import Language

_LONG_CLAUSE = range(10, 21)
_QUOTED = re.compile("[“「](.+?)[”」]")


def fill_silence(call: Call) -> str:
    line, move = call.line, guide.move(call)
    if call.intent is Intent.GREETING:
        return f"{call.greeting()} {offer_lead(call) or call.fresh('invitation')}"
    if area := bank.chosen_area(call):
        question = bank.next_question(call, area)
        return f"{call.fresh('chosen')} {question}".strip() if question else call.fresh("go_ahead")
    if call.intent is Intent.OPEN_FLOOR:
        return offer_lead(call) or _offer_choice(call) or from_bank(call) or call.always("quiet")
    if line.has("guide.errand"):
        return call.always("errand")
    if line.has("listening.introducing"):
        return call.fresh("introduced")
    if guide.has_finished(call):
        return f"{call.fresh('rounding_off')} {bank.next_question(call)}".strip()
    if move is Move.CONCRETE:
        opening = bank.under_way(call, 1)
        return opening.concrete if opening else call.fresh("concrete" if guide.is_in_story(call) else "no_matter")
    if following.topic_of(line) == "quiet_day":
        return offer_lead(call)
    if line.has("listening.nothing") or move is Move.REASSURE:
        return _meet_pause(call, move)
    return call.fresh("unfinished") if line.has("listening.unfinished") else ""


def from_bank(call: Call) -> str:
    question = bank.next_question(call)
    return f"{call.fresh('bank_opening')} {question}".strip() if question else ""


def offer_lead(call: Call) -> str:
    lead = call.moment.brief.lead
    if lead is None:
        return ""
    title, told = title_of(call, lead.title), parse(lead.title, call.language)
    is_painful = told.has("listening.sensitive") or moods.stated_mood(told) == "grief"
    if not title or is_painful or told.has("listening.secret") or call.has_said(title) or call.is_off_limits(title):
        return ""
    if lead.question and "█" not in lead.question and call.may_ask(lead.question):
        return call.fresh("lead_question", title=title, question=_to_her(call, lead.question))
    return call.fresh("lead", title=title)


def _to_her(call: Call, question: str) -> str:
    """Quotation marks cannot be heard, so her "I" within them must become "you"."""
    return _QUOTED.sub(lambda found: echoes.turned(parse(found[1], call.language), call.language), question)


def title_of(call: Call, title: str) -> str:
    return echoes.turned(parse(remembering.plain(title), call.language), call.language)


def where_we_were(call: Call) -> str:
    """For "where was I?": her last words in this call or, after a break, in the last one."""
    if not call.line.has("guide.where_was_i"):
        return ""
    hers = [line.original for line in call.earlier if line.original not in call.moment.misheard]
    for text in reversed([*(words.text for words in call.moment.brief.last_words), *hers]):
        line = parse(text, call.language)
        # What called her away is the break itself, and not where she was.
        if line.has("resuming.breaking_off") or line.has("refusal.called_away") or call.is_off_limits(text):
            continue
        if clause := echoes.short_clause(line, call.language) or _whole_line(line, call.language):
            return call.always("where_we_were", echo=clause)
    return offer_lead(call)


def _whole_line(line: Line, language: Language) -> str:
    """For English that runs on with no comma, and so has no short clause."""
    is_plain = not (line.has("echo.quoting") or line.has("echo.garbled") or line.original.endswith("?"))
    if line.lexicon.chinese or language != "en" or not is_plain or len(line.original.split()) not in _LONG_CLAUSE:
        return ""
    return echoes.turned(parse(remembering.plain(line.original), language), language)


def _offer_choice(call: Call) -> str:
    """Only to someone who has never been asked anything."""
    brief = call.moment.brief
    is_newcomer = not (brief.asked or brief.recaps or brief.avoid or call.refused or bank.under_way(call))
    return call.fresh("choose") if is_newcomer and len(call.replies) <= 2 else ""


def _meet_pause(call: Call, move: Move) -> str:
    """One 嗯 is only a nod. After a second, something may be offered; after that, she is left in peace a while."""
    if call.just_said("choose"):
        return from_bank(call)
    if call.asked() and call.line.has("listening.yes") and not call.line.has("guide.hum"):
        return call.fresh("go_ahead" if bank.under_way(call, 1) else "nod")
    if call.asked() or call.line.has("guide.unsure"):
        return call.fresh("no_matter")
    is_first = not guide.pauses(call)
    if move is Move.OPEN:
        return offer_lead(call) or from_bank(call)
    offer = offer_lead(call) if is_first and not guide.is_in_story(call) and not call.has_turned else ""
    return offer or call.fresh("nod" if is_first else "quiet")

"""What a language model is sent for one reply."""

from dataclasses import replace

from companion.brief.render import render
from companion.brief.types import Brief, Persona
from companion.replies import bank, guide
from companion.replies.call import Call
from companion.replies.moment import Moment
from companion.replies.phrasebook import prompt_words
from providers.ports import Message

MAX_ROUNDS = 10
MAX_HISTORY_CHARACTERS = 6000


def messages(call: Call) -> list[Message]:
    return [Message("system", _system(call)), *_recent(call.moment.history), Message("user", call.moment.text)]


def instructions(persona: Persona, brief: Brief) -> str:
    """The system prompt before she has spoken, for a vendor that takes it once for the whole call."""
    return _system(Call(Moment(persona, brief, (), "", doubtful=False, recalled=(), now=brief.generated_at)))


def _system(call: Call) -> str:
    """What she has declined is withheld, not merely forbidden: a model cannot raise what it never saw."""
    moment, words = call.moment, prompt_words(call.language)
    brief, lead = moment.brief, moment.brief.lead
    brief = replace(
        brief,
        facts=tuple(fact for fact in brief.facts if call.may_volunteer(fact.text)),
        last_words=tuple(words for words in brief.last_words if not call.is_off_limits(words.text)),
        departed=call.limits.departed,
        recaps=tuple(recap for recap in brief.recaps if not call.is_off_limits(recap.text)),
        lead=lead if lead and not call.is_off_limits(f"{lead.title} {lead.question}") else None,
        avoid=(*call.refused, *brief.avoid),
    )
    recalled = [fact for fact in moment.recalled if not call.is_off_limits(fact.text)]
    notes = [words["emergency"].format(**call.numbers)]
    if moment.doubtful:
        notes.append(words["doubtful"])
    notes.append(_guidance(call))
    background = render(brief, recalled, moment.now, [text for text in moment.library if not call.is_off_limits(text)])
    return "\n\n".join((moment.persona.rules.strip(), "\n".join(notes), background))


def _guidance(call: Call) -> str:
    """The guide's move, in the bank's own words or none, so that nothing of hers stands among the rules."""
    moves = prompt_words(call.language)["moves"]
    if not call.moment.text:
        return str(moves["whole_call"].format(question=bank.next_question(call) or moves["anything"]))
    move, opening = guide.move(call), bank.under_way(call, 1)
    if move is guide.Move.CONCRETE and opening:
        return str(moves[move].format(question=opening.concrete))
    suggested = bank.next_question(call, bank.chosen_area(call)) if move is guide.Move.OPEN else ""
    return str(moves[move].format(question=suggested or moves["anything"]))


def _recent(history: tuple[Message, ...]) -> list[Message]:
    """Whole rounds, each opening with her turn, as many of the latest as fit."""
    start, rounds, characters = len(history), 0, 0
    for index in reversed(range(len(history))):
        characters += len(history[index].content)
        if characters > MAX_HISTORY_CHARACTERS or rounds == MAX_ROUNDS:
            break
        if history[index].role == "user":
            start, rounds = index, rounds + 1
    return [turn for turn in history[start:] if turn.content]

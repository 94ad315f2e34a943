"""Within a call: noting each question that reached her, and what she made of her family's."""

from companion.brief.selector import LIBRARY, as_request
from companion.calling.acts import Act, Said
from companion.guide import family
from companion.guide.models import AskedQuestion, FamilyAnswer, FamilyQuestion
from companion.replies import bank, offers
from companion.replies.cleaner import is_question, sentences
from companion.replies.hearing.intents import Intent, intent_of
from companion.replies.lexicon import parse
from companion.replies.phrasebook import phrasebook
from core.access import Scope
from core.models import Speaker, Turn
from core.sources import conversations
from memory.search import library
from memory.search.models import Article

ANSWER_TURNS = 8
State = FamilyQuestion.State
_BESIDE_THE_POINT = frozenset({Intent.COMMAND, Intent.IDENTITY, Intent.GREETING})
_PART_OF_AN_ANSWER = frozenset({Intent.NONE, Intent.CORRECTION, Intent.EXPERIENCE})


class Asking(Act):
    def __init__(self) -> None:
        self._has_offered = False

    def played(self, scope: Scope, text: str, turn: Turn | None) -> None:
        if turn is None:
            return
        offered = _offered_by(scope, text)
        self._has_offered = bool(offered or self._has_offered)
        if offered:
            family.questions(scope).filter(listening=True).update(listening=False)
            family.questions(scope).filter(pk=offered.pk).update(state=State.OFFERED, offered_in=turn, listening=True)
        elif question := next(filter(is_question, sentences(text)), ""):
            _note(scope, question, turn)

    def hear(self, said: Said) -> None:
        if said.turn is None or not self._has_offered:
            return
        waiting = family.questions(said.scope).filter(offered_in__conversation=said.turn.conversation_id)
        if question := waiting.filter(listening=True).first():
            _take_answer(question, said.turn, said)


def _offered_by(scope: Scope, played: str) -> FamilyQuestion | None:
    waiting = family.questions(scope).filter(state=State.WAITING).reverse()
    return next((row for row in waiting if offers.is_in(played, as_request(row), scope.elder.language)), None)


def _note(scope: Scope, question: str, turn: Turn) -> None:
    language = scope.elder.language
    if not phrasebook(language).is_stock(question):
        key = bank.key_of(question, language) or _library_key(question, language)
        row = AskedQuestion.objects.create(elder=scope.elder, asked_in=turn, text=question, key=key)
        if key:
            # A question from the bank took up nothing of hers. It also ends an answer to her family's.
            family.questions(scope).filter(listening=True).update(listening=False)
        elif hers := scope.turns().filter(conversation=turn.conversation_id, speaker=Speaker.ELDER).last():
            row.spans.add(conversations.cite(scope, hers, 0, len(hers.text)), *turn.echoes.all())


def _library_key(question: str, language: str) -> str:
    article = library.published(language).filter(kind=Article.Kind.QUESTION, text__contains=question).first()
    return f"{LIBRARY}.{article.pk}" if article else ""


def _take_answer(question: FamilyQuestion, turn: Turn, said: Said) -> None:
    line = parse(said.text, said.scope.elder.language)
    intent, has_begun = intent_of(line), question.state == State.ANSWERED
    if intent in _BESIDE_THE_POINT:
        return
    if intent is Intent.REFUSAL or (not has_begun and offers.turns_down(line)):
        question.state, question.listening = State.ANSWERED if has_begun else State.DECLINED, False
    elif intent not in _PART_OF_AN_ANSWER or (has_begun and offers.moves_on(line)):
        question.listening = False
    elif has_begun or not offers.is_thinking(line):
        FamilyAnswer.objects.create(question=question, turn=turn)
        question.state, question.listening = State.ANSWERED, question.answers.count() < ANSWER_TURNS
    question.save(update_fields=["state", "listening"])

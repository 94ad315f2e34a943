"""Carrying her corrections into the stories that they correct. The earlier wording stays in the earlier revision."""

from collections.abc import Sequence
from dataclasses import replace

from core.access import Scope
from core.models import Speaker, Turn
from core.sources import conversations, overlays
from stories.lexicon import has
from stories.prose.correcting import Correction, corrections_in
from stories.prose.flowing import NEXT_TURN
from stories.prose.revisions import Cited
from stories.threads import joining, matching
from stories.threads.drafts import Draft, overlap


def apply(scope: Scope, turns: Sequence[Turn], drafts: Sequence[Draft]) -> None:
    for turn in turns:
        if turn.speaker == Speaker.ELDER and not turn.doubtful:
            for said in corrections_in(overlays.blanked(turn)):
                correction = said.aimed_at(_just_told(said, turn, drafts))
                if correction and (target := _target(correction, turn, drafts)):
                    _mend(scope, correction, turn, target, drafts)


def _just_told(correction: Correction, turn: Turn, drafts: Sequence[Draft]) -> str:
    """Story sentences from this turn of hers and the one before."""
    return " ".join(
        sentence.text
        for draft in drafts
        if draft.left_in
        for sentence in draft.sentences
        if sentence.first_turn.conversation_id == turn.conversation_id
        and turn.sequence - sentence.first_turn.sequence <= NEXT_TURN
        and _is_before(sentence, turn, correction)
    )


def _target(correction: Correction, turn: Turn, drafts: Sequence[Draft]) -> Draft | None:
    """The story that she names. If she names none but says that she erred, the last one that she told."""
    holding = {
        draft: told
        for draft in drafts
        if correction.wrong in draft.folded
        and (told := [s.text for s in draft.sentences if _is_before(s, turn, correction)])
        and any(correction.mend(text) != text for text in told)
    }
    context = matching.Passage(correction.context)
    scores = {draft: context.likeness(" ".join(told)) for draft, told in holding.items()}
    best = max(scores, key=lambda draft: (scores[draft], draft.told_at), default=None)
    if best is None:
        return None
    if not correction.announced:
        wrong = [text for text in holding[best] if correction.mend(text) != text]
        is_bare = not matching.names_something(correction.context)
        if is_bare and any(text in _just_told(correction, turn, [best]) for text in wrong):
            return best
        needed = joining.A_TRACE * 2 if has("referring", correction.context) else joining.ONE_THING
        return best if context.likeness(" ".join(wrong)) >= needed else None
    is_fresh = turn.said_at - best.told_at <= joining.STILL_IN_MIND
    is_last = not any(best.told_at < draft.told_at < turn.said_at for draft in drafts)
    names_another = any(context.likeness(d.text) >= joining.ONE_THING for d in drafts if d.thread and d is not best)
    return best if scores[best] >= joining.A_TRACE or (is_fresh and is_last and not names_another) else None


def _mend(scope: Scope, correction: Correction, turn: Turn, target: Draft, drafts: Sequence[Draft]) -> None:
    source = conversations.cite(scope, turn, correction.start, correction.end)

    def is_the_correction(sentence: Cited) -> bool:
        in_turn = sentence.first_turn == turn and source not in sentence.spans
        return in_turn and (overlap(sentence.spans, [source]) or has("correcting", sentence.text))

    def mended(sentence: Cited) -> Cited:
        text = correction.mend(sentence.text) if _is_before(sentence, turn, correction) else sentence.text
        return sentence if text == sentence.text else replace(sentence, text=text, spans=[*sentence.spans, source])

    if any(source in sentence.spans for sentence in target.sentences):
        return
    target.write([mended(sentence) for sentence in target.sentences])
    target.title, target.told_at = correction.mend(target.title), max(target.told_at, turn.said_at)
    for draft in drafts:
        if draft.changed:
            draft.sentences = [sentence for sentence in draft.sentences if not is_the_correction(sentence)] or (
                draft.sentences if draft is target else []
            )


def _is_before(sentence: Cited, turn: Turn, correction: Correction) -> bool:
    first = sentence.first_turn
    if first == turn:
        return all(span.end <= correction.start for span in sentence.spans) and not has("correcting", sentence.text)
    return (first.said_at, first.sequence) < (turn.said_at, turn.sequence)

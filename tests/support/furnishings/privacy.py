from tests.support.factories import talk

PAGES = {
    "not_hers": ("edit", "stray_conversation_id", "stray_turn_id"),
    "misfiled": ("manage",),
    "move_conversation": ("manage", "stray_conversation_id"),
}
API_PURPOSES = {"disown_turn": "edit", "reclaim_turn": "edit", "list_movable_conversations": "manage"}


def furnish(elder, daughter):
    call = talk(elder, "下面播报明天的节目预告。")
    return {"stray_conversation_id": call.pk, "stray_turn_id": call.turns.get().pk}

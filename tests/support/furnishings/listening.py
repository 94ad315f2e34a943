PAGES = {
    "voice_links": ("view",),
    "voice_link": ("view", "other_thread_id"),
    "revoke_voice_link": ("edit", "other_thread_id"),
}
API_PURPOSES = dict.fromkeys(("make_voice_link", "revoke_voice_link", "fill_voice_gaps"), "edit")


def furnish(elder, daughter):
    return {}

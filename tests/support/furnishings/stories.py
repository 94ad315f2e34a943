from tests.support.factories import told

PAGES = {
    "timeline": ("view",),
    "story_settings": ("edit", "other_thread_id"),
    "merge_story": ("edit", "other_thread_id"),
    "split_story": ("edit", "other_thread_id"),
}
API_PURPOSES = dict.fromkeys(["update_story_thread", "merge_stories", "split_story", "polish_story"], "edit")


def furnish(elder, daughter):
    return {"other_thread_id": told(elder, "赶集", "我八岁那年跟爷爷去赶集。", "半路上我走丢了。").pk}

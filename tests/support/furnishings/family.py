from core.access import Purpose, access_elder
from core.media import photos
from stories import review
from stories.family import additions
from tests.support.factories import told
from tests.support.furnishings.graph import picture

PAGES = {
    "family_archive": ("view",),
    "family_story": ("view", "shared_thread_id"),
    "family_members": ("manage",),
    "remove_addition": ("manage", "addition_id"),
}
API_PURPOSES = dict.fromkeys(("add_family_member", "leave_family", "remove_story_addition"), "manage")
API_PURPOSES |= {"add_to_story": "view"}


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    thread = told(elder, "搬进新屋", "一九七八年我们搬家，借了一辆板车。")
    review.confirm(scope, thread.pk, version=thread.version)
    addition = additions.add(
        scope, thread.pk, kind="differently", text="我记得是三轮车。", photo=photos.clean(picture())
    )
    return {"shared_thread_id": thread.pk, "addition_id": addition.pk}

import io

from companion.imports import life
from companion.imports.models import Import
from core.access import Purpose, access_elder

PAGES = {
    "imports": (Purpose.VIEW,),
    "import": (Purpose.VIEW, "import_id"),
    "import_preview": (Purpose.EDIT, "previewed_import"),
    "undo_import": (Purpose.MANAGE, "import_id"),
}
API_PURPOSES = {
    "add_import": Purpose.EDIT,
    "reread_import": Purpose.EDIT,
    "confirm_import": Purpose.EDIT,
    "read_import_original": Purpose.MANAGE,
}


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    done, waiting = (
        life.receive(scope, io.BytesIO(f"问：您在哪儿长大的？\n答：{answer}".encode()), "访谈.txt")[0]
        for answer in ("在镇上。", "在河边。")
    )
    Import.objects.filter(pk=done.pk).update(state=Import.State.DONE, preview={})
    return {"import_id": done.pk, "previewed_import": waiting.pk}

from core.access import Purpose, access_elder
from core.models import AuditEvent
from stories.album import keeping
from tests.support.furnishings.graph import picture

PAGES = {
    "album": ("view",),
    "photo": ("view", "photo_id"),
    "add_photos": ("edit",),
    "deleted_photos": ("edit",),
}
API_PURPOSES = dict.fromkeys(
    ("add_photo", "describe_photo", "delete_photo", "restore_photo", "erase_deleted_photos"), "edit"
)


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    photo = keeping.add(scope, keeping.picture_in(picture()), caption="老屋门前的合影", when="1962年春").photo
    AuditEvent.objects.filter(target_id=photo.pk).delete()
    return {"photo_id": photo.pk}

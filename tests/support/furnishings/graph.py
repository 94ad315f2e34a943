import io

from PIL import Image

from core.access import Purpose, access_elder
from core.media import photos
from core.models import AuditEvent
from core.work import jobs
from memory import changes
from memory.graph import reading, renaming, upkeep
from memory.observations import intake
from tests.support.factories import remembered, talk

PAGES = {
    **dict.fromkeys(("profile", "graph", "persons", "observations", "health"), ("view",)),
    "person": ("view", "person_id"),
    "entity": ("view", "entity_id"),
    "merge_person": ("edit", "person_id"),
    "mend_name": ("edit",),
    "delete_observation": ("care", "observation_id"),
}
API_PURPOSES = dict.fromkeys(("merge_persons", "part_person", "mend_name", "unmend_name"), "edit")
API_PURPOSES |= dict.fromkeys(("dismiss_entity", "restore_entity"), "edit")
API_PURPOSES |= dict.fromkeys(("add_observation", "delete_observation"), "care")


def picture(size=(320, 200), kind="JPEG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, "#8db199").save(file, kind, **options)
    file.seek(0)
    file.name = f"picture.{kind.lower()}"
    return file


def furnish(elder, daughter):
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    remembered(elder, "我孙女晓文在杭州念大学。", "family", about="other", subject="孙女")
    remembered(elder, "我爱吃桂花糕。", "preference")
    remembered(elder, "我走路的时候膝盖疼。", "discomfort")
    talk(elder, "我邻居老陈送来一篮橘子。")
    observation = intake.observe(scope, "photo", "妈妈在阳台浇花。", photo=photos.clean(picture()))
    mend = renaming.mend_name(scope, "晓文", "晓雯")
    changes.note(elder)
    jobs.enqueue(upkeep.SNAPSHOT, elder)
    for job in jobs.waiting().filter(elder=elder, kind__regex="observation|graph|profile"):
        jobs.run(job.pk)
    AuditEvent.objects.filter(target_id__in=[observation.pk, mend.pk]).delete()
    nodes = {node.name: node.id for node in reading.nodes(scope)}
    return {
        "person_id": nodes["晓雯"],
        "entity_id": nodes["杭州"],
        "observation_id": observation.pk,
        "mend_id": mend.pk,
    }

from memory.models import Memory
from tests.support.factories import remembered

PAGES = {"review": ("view",), "memory": ("view", "standing_memory"), "clear_memories": ("manage",)}
API_PURPOSES = {"clear_memories": "manage"}


def furnish(elder, daughter):
    standing = Memory.objects.filter(elder=elder, status="active", type="general").order_by("-version").first()
    return {"standing_memory": (standing or remembered(elder, "我爱喝龙井。", "preference")).pk}

from datetime import timedelta

from core import clock
from core.support.models import Grant

PAGES = {"support": ("view",), "grant_support": ("manage",)}
API_PURPOSES = {"grant_support": "manage", "revoke_support": "manage"}


def furnish(elder, daughter):
    until = clock.now() + timedelta(days=1)
    grant = Grant.objects.create(elder=elder, granted_by=daughter, agent=None, for_team=False, expires_at=until)
    grant.looks.create(name="值班", route="stories")
    return {"grant_id": grant.pk}

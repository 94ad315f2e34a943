from datetime import datetime
from uuid import UUID

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from core import clock
from core.models import Elder, Row, User


class Grant(Row):
    """Her family's leave for ops staff to read her pages for a while."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    granted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Said outright, so that deleting the named person's account never widens a grant to the whole team.
    for_team = models.BooleanField()
    agent = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    sees_health = models.BooleanField(default=False)
    expires_at = models.DateTimeField(_("ends"))
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = verbose_name_plural = _("support access")
        default_permissions = ["view"]
        permissions = [("act_as_support", "Can use the access that families grant to the support team")]
        constraints = [
            models.CheckConstraint(condition=Q(expires_at__gt=F("created_at")), name="grant_ends_after_it_begins"),
            models.CheckConstraint(condition=Q(for_team=False) | Q(agent=None), name="grant_names_one_or_the_team"),
        ]

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and self.expires_at > clock.now()

    @property
    def ends_at(self) -> datetime:
        return self.revoked_at or self.expires_at

    def log(self, user: User, route: str, target_id: UUID | None) -> None:
        self.looks.create(user=user, name=str(user)[:60], route=route, target_id=target_id)


class Look(Row):
    """One page, file or API answer that was opened under a grant."""

    grant = models.ForeignKey(Grant, models.CASCADE, related_name="looks")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Outlives the account.
    name = models.CharField(max_length=60)
    route = models.CharField(max_length=100)
    target_id = models.UUIDField(null=True)

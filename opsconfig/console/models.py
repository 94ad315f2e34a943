from django.utils.translation import gettext_lazy as _

from core.models import Job


class DeadLetter(Job):
    """A job that has used up its tries."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("dead letter")
        verbose_name_plural = _("dead letters")

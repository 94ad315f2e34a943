from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class HintsConfig(AppConfig):
    name = "companion.hints"
    verbose_name = _("In-call guidance")

    def ready(self) -> None:
        from companion.hints import ledger
        from core.work import schedule

        schedule.every(300, ledger.expire)

from django.apps import AppConfig


class RosterConfig(AppConfig):
    name = "core.roster"

    def ready(self) -> None:
        from core import keepers, schedule
        from core.roster import drafts, keeper

        keepers.registered.append(keeper)
        schedule.every(3600, drafts.discard_stale)

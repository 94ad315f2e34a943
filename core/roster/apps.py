from django.apps import AppConfig


class RosterConfig(AppConfig):
    name = "core.roster"

    def ready(self) -> None:
        from core.custody import keepers
        from core.roster import drafts, keeper
        from core.work import schedule

        keepers.registered.append(keeper)
        schedule.every(3600, drafts.discard_stale)

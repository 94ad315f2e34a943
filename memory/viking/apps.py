from django.apps import AppConfig


class VikingConfig(AppConfig):
    name = "memory.viking"
    verbose_name = "Viking"

    def ready(self) -> None:
        from core import access
        from core.custody import keepers
        from core.work import schedule
        from memory import changes
        from memory.viking import identities, keeper

        keepers.registered.append(keeper)
        access.after_taking_back.append(identities.changed)
        changes.watchers.append(identities.changed)
        schedule.every(24 * 60 * 60, identities.daily)

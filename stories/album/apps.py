from django.apps import AppConfig

DAY = 24 * 3600


class AlbumConfig(AppConfig):
    name = "stories.album"

    def ready(self) -> None:
        from core.custody import keepers
        from core.work import schedule
        from stories.album import keeper, keeping
        from stories.threads import arranging

        keepers.registered.append(keeper)
        arranging.on_merge.append(keeping.follow_merge)
        schedule.every(DAY, keeping.erase_expired)

from django.apps import AppConfig

DAY = 24 * 3600


class AlbumConfig(AppConfig):
    name = "stories.album"

    def ready(self) -> None:
        from core import keepers, schedule
        from stories import arranging
        from stories.album import keeper, keeping

        keepers.registered.append(keeper)
        arranging.on_merge.append(keeping.follow_merge)
        schedule.every(DAY, keeping.erase_expired)

from django.apps import AppConfig


class FamilyConfig(AppConfig):
    name = "stories.family"

    def ready(self) -> None:
        from core.custody import keepers
        from stories.family import keeper
        from stories.threads import arranging

        # Ahead of the stories' own, which deletes threads and would leave their photos' files behind.
        keepers.registered.insert(0, keeper)
        arranging.on_merge.append(keeper.follow_merge)

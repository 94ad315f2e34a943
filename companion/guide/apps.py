from django.apps import AppConfig


class GuideConfig(AppConfig):
    name = "companion.guide"

    def ready(self) -> None:
        from companion.calling import acts
        from companion.guide import asking, keeper
        from core.custody import keepers

        acts.registered.append(asking.Asking)
        keepers.registered.append(keeper)

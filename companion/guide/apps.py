from django.apps import AppConfig


class GuideConfig(AppConfig):
    name = "companion.guide"

    def ready(self) -> None:
        from companion import acts
        from companion.guide import asking, keeper
        from core import keepers

        acts.registered.append(asking.Asking)
        keepers.registered.append(keeper)

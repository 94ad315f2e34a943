from django.apps import AppConfig


class DevicesConfig(AppConfig):
    name = "devices"

    def ready(self) -> None:
        from core import elders
        from devices import sharing

        elders.on_leaving.append(sharing.let_go)

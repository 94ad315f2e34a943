from django.apps import AppConfig


class DevicesConfig(AppConfig):
    name = "devices"

    def ready(self) -> None:
        from core.people import elders
        from devices import sharing
        from devices.models import Device
        from opsconfig.publishing import fleet

        elders.on_leaving.append(sharing.let_go)
        fleet.sources.append(lambda: Device.objects.exclude(elder=None, ward=None))

from django.apps import AppConfig


class PrivacyConfig(AppConfig):
    name = "companion.privacy"

    def ready(self) -> None:
        from companion.calling import acts, intake
        from companion.privacy import hearing, keeper, wishes
        from companion.privacy.acts import AnnouncingDevices, Reciting, Withholding
        from core.custody import keepers
        from core.work import jobs

        acts.registered += [Withholding, Reciting, AnnouncingDevices]
        intake.on_uploaded.append(hearing.hear)
        intake.on_answer.append(hearing.overhear)
        jobs.handlers[wishes.SETTLE] = wishes.settle
        keepers.registered.append(keeper)

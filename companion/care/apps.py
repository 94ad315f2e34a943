from django.apps import AppConfig


class CareConfig(AppConfig):
    name = "companion.care"

    def ready(self) -> None:
        from companion.calling import acts
        from companion.care import keeper, letters, silence
        from companion.care.reminding import Reminding
        from core.custody import keepers
        from core.work import jobs, schedule

        acts.registered.append(Reminding)
        keepers.registered.append(keeper)
        jobs.handlers[letters.SEND] = letters.send
        schedule.every(3600, letters.queue_due)
        schedule.every(3600, silence.tell_contacts)

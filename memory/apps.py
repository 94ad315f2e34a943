from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from core import jobs, keepers, schedule
        from memory import changes, expiry, keeper, vectors

        keepers.registered.append(keeper)
        schedule.every(24 * 3600, expiry.expire)
        jobs.handlers[vectors.JOB] = vectors.embed_missing
        changes.follow_ups.append(vectors.JOB)

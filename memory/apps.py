from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from core import jobs, keepers
        from memory import changes, keeper, vectors

        keepers.registered.append(keeper)
        jobs.handlers[vectors.JOB] = vectors.embed_missing
        changes.follow_ups.append(vectors.JOB)

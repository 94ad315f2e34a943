from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Nudges sent from any process must go to our broker.
        import config.celery  # noqa: F401
        from config import portable

        portable.list_tables()

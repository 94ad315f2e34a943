from django.apps import AppConfig


class BooksConfig(AppConfig):
    name = "stories.books"

    def ready(self) -> None:
        from core import access
        from core.custody import keepers
        from core.work import jobs, schedule
        from stories.books import building, editions, keeper

        keepers.registered.append(keeper)
        jobs.handlers[editions.BUILD] = building.build
        jobs.queues[editions.BUILD] = jobs.MEDIA_QUEUE
        jobs.handlers[editions.REVIEW] = editions.review
        access.after_taking_back.append(editions.review_soon)
        schedule.every(3600, editions.review_all)

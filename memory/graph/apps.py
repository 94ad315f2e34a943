from django.apps import AppConfig

DAY = 24 * 3600


class GraphConfig(AppConfig):
    name = "memory.graph"

    def ready(self) -> None:
        from core.custody import keepers
        from core.sources import conversations
        from core.work import jobs, schedule
        from memory import changes
        from memory.graph import growing, keeper, mending, upkeep
        from memory.graph.profile import building

        keepers.registered.append(keeper)
        conversations.after_turn.append(mending.lay_over)
        jobs.handlers[growing.JOB] = growing.catch_up
        jobs.handlers[building.JOB] = building.rebuild
        jobs.handlers[upkeep.COMPACT] = upkeep.compact
        jobs.handlers[upkeep.SNAPSHOT] = upkeep.snapshot
        changes.follow_ups.extend([growing.JOB, building.JOB])
        schedule.every(DAY, upkeep.compact_daily)
        schedule.every(7 * DAY, upkeep.snapshot_weekly)

"""A call as the database sees it. `companion.voice` has its sound."""

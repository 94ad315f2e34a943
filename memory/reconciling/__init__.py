"""Whether a new fact repeats, changes or contradicts an earlier one, from their words alone."""

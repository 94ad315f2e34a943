"""Weilu with ten thousand elders. `load` fills a state folder, and `pages` and `upkeep` measure on it."""

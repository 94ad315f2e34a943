"""Changing what runs. `opsconfig.releases` reads it."""

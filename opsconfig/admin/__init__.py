"""Releases in the admin. Importing these registers their pages."""

from opsconfig.admin import bundles, checkpoints, groups, personas, releases

__all__ = ["bundles", "checkpoints", "groups", "personas", "releases"]

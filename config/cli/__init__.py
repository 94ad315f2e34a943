"""The `weilu` command."""

"""Backing up the database and media to one file, and restoring from it."""

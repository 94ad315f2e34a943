"""Queries for the paths on which the ORM's own cost shows."""

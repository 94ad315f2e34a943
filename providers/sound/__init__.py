"""Codecs, and what stands between any speech model and a turn."""

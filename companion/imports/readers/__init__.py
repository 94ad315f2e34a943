"""Transcripts and memoirs, told apart by their content and read into lines. Free of Django."""

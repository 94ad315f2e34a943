"""Judging, titling and polishing her stories."""

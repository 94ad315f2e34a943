"""Adapters for any OpenAI-compatible endpoint."""

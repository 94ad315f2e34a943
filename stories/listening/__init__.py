"""Public links that play a story in her own voice."""

"""Which story a telling belongs to, and whether it may be raised again."""

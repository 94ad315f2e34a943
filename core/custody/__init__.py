"""Handing over and erasing all that is kept about someone."""

"""From a file to passages of speech. Free of Django."""

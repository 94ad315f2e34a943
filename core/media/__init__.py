"""Files: on their way in, where they are kept, and on their way out."""

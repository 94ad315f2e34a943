"""A story's wording, from her speech to each revision."""

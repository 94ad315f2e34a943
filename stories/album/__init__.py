"""Photos of her stories and people."""

"""Her book."""

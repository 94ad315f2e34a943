"""The reply when there is no language model, or when it fails."""

"""The fault run: a real `weilu up` is hurt again and again under live calls. See docs/developers/faults.md."""

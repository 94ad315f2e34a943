"""Old recordings: decoded, cut at pauses, recognised, and marked by voice."""

"""Programs and processes on this machine, and where they are kept."""

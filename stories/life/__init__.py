"""Where each story falls in her life."""

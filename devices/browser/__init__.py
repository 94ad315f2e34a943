"""A browser as her device: its page and its socket."""

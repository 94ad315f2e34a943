"""The invented family of `weilu up --demo`."""

VOICE_JOB = "demo.voice"

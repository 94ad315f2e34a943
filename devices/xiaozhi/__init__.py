"""Hardware with xiaozhi firmware, such as an EchoEar, as her device. docs/hardware.md has the protocol."""

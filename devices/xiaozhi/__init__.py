"""Hardware with xiaozhi firmware, such as an EchoEar, as her device. docs/devices/hardware.md has the protocol."""

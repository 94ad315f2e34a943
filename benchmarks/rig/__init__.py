"""What the benchmarks share: a real server, providers on loopback, and callers who keep time."""

"""Remote memory: the port, and its adapter for Volcengine's Viking."""

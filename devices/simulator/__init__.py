"""A strict stand-in for xiaozhi firmware. It needs no Django, and shares no wire code with the server that it tries.

Times are on the event loop's clock, which is time.monotonic.
"""


class SimulatorError(Exception):
    """It cannot go on, for the reason given."""

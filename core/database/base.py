"""Django looks for `DatabaseWrapper` in a module of this name."""

import time
from typing import Any

from django.db.backends.base.base import NO_DB_ALIAS
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool, PoolTimeout

STEP_SECONDS = 0.5


class Pool(ConnectionPool[Any]):
    """It says at once that the server is down, and is whole again as soon as the server is.

    psycopg's own makes every client wait out its timeout, rests longer after each dead connection that it finds, and
    after a long outage rests for minutes before it connects again.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, reconnect_timeout=0)
        self._refused_at = self._served_at = 0.0

    def reconnect_failed(self) -> None:
        self._refused_at = time.monotonic()

    def getconn(self, timeout: float | None = None) -> Any:
        began = time.monotonic()
        while True:
            try:
                connection = super().getconn(STEP_SECONDS)
            except PoolTimeout:
                # A server that is merely full refuses too, but then others are being served.
                is_down = self._served_at < began < self._refused_at
                if is_down or time.monotonic() - began > (timeout or self.timeout):
                    raise
                self.check()
            else:
                self._served_at = time.monotonic()
                return connection


class DatabaseWrapper(base.DatabaseWrapper):
    _connection_pools: dict[str, Any]
    _configure_connection: Any

    @property
    def pool(self) -> Any:
        options = self.settings_dict["OPTIONS"].get("pool")
        if options and self.alias != NO_DB_ALIAS and self.alias not in self._connection_pools:
            parameters = self.get_connection_params() | {"autocommit": True}
            ours = {"configure": self._configure_connection, "check": Pool.check_connection, "open": False}
            self._connection_pools.setdefault(self.alias, Pool(kwargs=parameters, **ours, **options))
        return super().pool

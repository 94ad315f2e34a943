import errno
import os
import socket

import psycopg
import pytest
from django.core.files.base import ContentFile
from psycopg_pool import PoolTimeout

from core.database.base import Pool
from core.media.folder import Folder

A_DAY = 24 * 3600


def test_the_pool_does_not_wait_for_a_server_that_is_down_and_finds_it_when_it_is_back():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        elsewhere = {"port": closed.getsockname()[1]}
        with Pool(conninfo=os.environ["DATABASE_URL"], kwargs=elsewhere, min_size=1, timeout=A_DAY, open=False) as pool:
            with pytest.raises(PoolTimeout):
                pool.getconn()
            pool.kwargs = {}
            with pool.connection() as connection:
                assert connection.execute("SELECT 1").fetchone() == (1,)


def test_a_pool_full_of_dead_connections_still_serves():
    options = {"kwargs": {"application_name": "doomed"}, "min_size": 8, "check": Pool.check_connection}
    with Pool(conninfo=os.environ["DATABASE_URL"], timeout=30, open=False, **options) as pool:
        pool.wait()
        with psycopg.connect(os.environ["DATABASE_URL"]) as other:
            other.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'doomed'")
        with pool.connection() as connection:
            assert connection.execute("SELECT 1").fetchone() == (1,)


def test_a_file_that_fills_the_disk_leaves_nothing_behind(tmp_path):
    class TooLarge(ContentFile):
        def chunks(self):
            yield b"OggS"
            raise OSError(errno.ENOSPC, "No space left on device")

    folder = Folder(tmp_path)
    folder.save("turn.opus", ContentFile(b"whole"))
    with pytest.raises(OSError, match="No space"):
        folder.save("turn.opus", TooLarge(b""))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"whole"]

"""Media in an S3-compatible bucket. Only Weilu talks to it: a browser gets a file through the access check."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NoReturn

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

CONNECT_SECONDS = 3
READ_SECONDS = 20
LARGEST_IN_MEMORY = 8 * 1024 * 1024


class Bucket(S3Storage):  # type: ignore[misc]
    """It behaves as a folder does: it overwrites nothing, and fails with OSError."""

    def __init__(self, addressing_style: str, **options: Any) -> None:
        client = Config(
            s3={"addressing_style": addressing_style},
            connect_timeout=CONNECT_SECONDS,
            read_timeout=READ_SECONDS,
            retries={"total_max_attempts": 2, "mode": "standard"},
            max_pool_connections=32,
            # Many stores other than Amazon's refuse the checksums that boto sends by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(
            client_config=client,
            transfer_config=TransferConfig(use_threads=False, preferred_transfer_client="classic"),
            file_overwrite=False,
            max_memory_size=LARGEST_IN_MEMORY,
            **options,
        )

    @cached_property
    def connection(self) -> Any:
        """One for the process. The library's is one a thread, and under ASGI every request has a new thread."""
        return super().connection

    def url(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError("A stored file has no address. Serve it from a view that checks access.")

    def _open(self, name: str, mode: str = "rb") -> Any:
        """Fetched at once, so that it outlives a deletion as an open file does."""
        with _as_os_error():
            return super()._open(name, mode).open()

    def _save(self, name: str, content: Any) -> str:
        with _as_os_error():
            return str(super()._save(name, content))

    def delete(self, name: str) -> None:
        with _as_os_error():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with _as_os_error():
            return bool(super().exists(name))

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with _as_os_error():
            folders, files = super().listdir(name)
        return folders, files


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        kind = FileNotFoundError if code in ("404", "NoSuchKey") else OSError
        raise kind(f"The bucket (WEILU_S3_BUCKET) answered {code}.") from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(f"Cannot use the bucket (WEILU_S3_ENDPOINT): {type(error).__name__}.") from error

"""Media on this machine's disk."""

from typing import Any

from django.core.files.storage import FileSystemStorage


class Folder(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        """A full disk would leave part of a file that no row names, which no erasure could then reach."""
        is_ours = not self.exists(name)
        try:
            return str(super()._save(name, content))  # type: ignore[misc]
        except OSError:
            if is_ours and self.exists(name):
                self.delete(name)
            raise

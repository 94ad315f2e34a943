"""Stores the version in pyproject.toml under releases/: `./run test tests/compatibility/renew.py -s`."""

import gzip
import hashlib
import tomllib

from django.apps import apps
from django.core.management import call_command

from core import clock
from core.models import Turn
from memory.models import Memory
from stories.models import StorySentence
from tests.compatibility import household, surface
from tests.compatibility.installation import columns, installation, row_counts

MOST_BYTES = 400_000


def test_store_this_release(tmp_path, django_db_blocker):
    version = tomllib.loads((surface.RELEASES.parents[2] / "pyproject.toml").read_text())["project"]["version"]
    folder = surface.RELEASES / version
    folder.mkdir(parents=True, exist_ok=True)
    with django_db_blocker.unblock(), installation(tmp_path):
        call_command("migrate", verbosity=0)
        family, held = household.settle()
        expected = {"made_at": clock.now().isoformat(), "elder": str(family.elder.pk), **held, **_pages(family)}
        call_command("export", elder=str(family.elder.pk), out=folder / "export.zip")
        call_command("backup", str(tmp_path / "backup"))
        expected |= {"media": _digests(tmp_path / "media"), "rows": row_counts(), "columns": columns()}
    # A backup is a gzip file that is hardly compressed.
    (folder / "backup.tar.gz").write_bytes(gzip.compress(gzip.decompress((tmp_path / "backup").read_bytes())))
    surface.write(folder / "expected.json", expected)
    surface.save(folder)

    counts = expected["rows"]
    print("Empty tables:", *(table for table, count in counts.items() if not count))
    ours = [app for app in apps.get_app_configs() if app.name.startswith(surface.OURS) and [*app.get_models()]]
    assert [app.label for app in ours if not any(counts[m._meta.db_table] for m in app.get_models())] == []
    assert sum((folder / name).stat().st_size for name in ("backup.tar.gz", "export.zip")) < MOST_BYTES


def _pages(family):
    """The pages, and those of her sentences that they show."""
    client = household.signed_in(family.daughter)
    sources = ((Turn, "text"), (Memory, "content"), (StorySentence, "text"))
    words = sorted({text for model, field in sources for text in model.objects.values_list(field, flat=True) if text})
    shown = {page: client.get(page) for page in family.pages().values()}
    assert [page for page, response in shown.items() if response.status_code != 200] == []
    text = " ".join(response.text for response in shown.values())
    return {"pages": list(shown), "sentences": [sentence for sentence in words if sentence in text]}


def _digests(media):
    files = sorted(path for path in media.rglob("*") if path.is_file())
    return {str(path.relative_to(media)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}

import io
import json
import tempfile
from unittest import mock
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models.fields.files import FieldFile
from django.utils import translation

from core.archive import TABLES, loading, writing
from core.models import Elder
from tests.limits.table import GB, MB, trial
from tests.limits.trials.files import with_a_list_of, zipped
from tests.support.factories import voiced


def tables(home):
    voiced(home.mother, "我老家在宁波。")
    writing.write(home.scope, file := io.BytesIO())
    contents = json.loads(ZipFile(file).read(TABLES))
    contents["tables"]["core.recording"][0]["file"] = ""
    return contents


def is_imported(home, archive, cause):
    try:
        with translation.override("en"):
            loading.load(home.daughter.memberships.get(), io.BytesIO(archive) if type(archive) is bytes else archive)
    except loading.Refused as refusal:
        assert cause in refusal.messages[0] and Elder.objects.count() == 1, refusal
        return False
    return True


@trial("core.archive.loading.MOST_TABLE_MEGABYTES", memory=2 * GB)
def text(home, size):
    return is_imported(home, zipped({TABLES: json.dumps(tables(home)).encode().ljust(size)}), "may unpack to")


@trial("core.archive.loading.MOST_VALUES", memory=2 * GB, cpu_seconds=60)
def values(home, count):
    """Empty objects, which cost the most memory."""
    opening = json.dumps(tables(home)).encode()[:-1] + b',"pad":['
    pairs, rest = divmod(count - sum(map(opening.count, b",[{")), 2)
    return is_imported(
        home, zipped({TABLES: opening + b"{}," * pairs + b"0," * rest + b"0]}"}), "more files or records"
    )


@trial("core.archive.loading.MOST_LIST_MEGABYTES", memory=GB, cpu_seconds=90)
def files(home, size):
    return is_imported(home, with_a_list_of(size, zipped({TABLES: json.dumps(tables(home))})), "more files or records")


def with_recordings(home, sizes, total=None):
    """Rows of one size share a file, so that the ZIP itself stays small."""
    contents = tables(home)
    rows = contents["tables"]["core.recording"]
    rows += [rows[0] | {"id": str(number), "file": f"{size:09}"} for number, size in enumerate(sizes)]
    text = json.dumps(contents).encode()
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(TABLES, text.ljust(total - sum(sizes)) if total else text)
        for size in set(sizes):
            archive.writestr(f"{size:09}", b"OggS".ljust(size, b"\0"))
    file.seek(0)
    return file


@trial("core.archive.loading.MOST_FILE_MEGABYTES")
def one_file(home, size):
    return is_imported(home, with_recordings(home, [size]), "may unpack to")


@trial("core.archive.loading.MOST_GIGABYTES", cpu_seconds=300)
def in_all(home, size):
    """All of it is unpacked, and none is written to the disk."""
    archive = with_recordings(home, [16 * MB] * (size // (16 * MB) - 1), size)
    with mock.patch.object(FieldFile, "save", lambda *arguments, **options: None):
        return is_imported(home, archive, "may unpack to")

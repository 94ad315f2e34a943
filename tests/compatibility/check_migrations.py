"""Every migration down and up again, from a filled database: `./run test tests/compatibility/check_migrations.py`."""

from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tests.compatibility.installation import installation, schema
from tests.compatibility.surface import RELEASES


def test_migrations_go_down_to_nothing_and_up_again(tmp_path, django_db_blocker):
    with django_db_blocker.unblock(), installation(tmp_path):
        call_command("restore", max(RELEASES.iterdir()) / "backup.tar.gz")
        before, executor = schema(), MigrationExecutor(connection)
        # Django's own oldest schema has no room for its longer permission names. It makes them again.
        Permission.objects.all().delete()
        executor.migrate([(app, None) for app in executor.loader.migrated_apps])
        assert [name for part in schema() for name in part if "django_migrations" not in name] == []
        call_command("migrate", verbosity=0)
        assert schema() == before

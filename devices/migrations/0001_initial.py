import uuid

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Device",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("browser", "Tablet or browser"), ("xiaozhi", "Voice device")],
                        default="browser",
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("lent_until", models.DateTimeField(editable=False, null=True)),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        max_length=60,
                        validators=[django.core.validators.ProhibitNullCharactersValidator()],
                        verbose_name="name",
                    ),
                ),
                ("token_digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("hardware_digest", models.CharField(blank=True, editable=False, max_length=64)),
                ("board", models.CharField(blank=True, editable=False, max_length=60, verbose_name="board")),
                ("firmware", models.CharField(blank=True, editable=False, max_length=60, verbose_name="firmware")),
                ("code", models.CharField(blank=True, editable=False, max_length=6)),
                ("code_expires_at", models.DateTimeField(editable=False, null=True)),
                ("paired_at", models.DateTimeField(editable=False, null=True, verbose_name="paired")),
                ("last_seen_at", models.DateTimeField(editable=False, null=True, verbose_name="last seen")),
                (
                    "elder",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="devices",
                        to="core.elder",
                    ),
                ),
                (
                    "ward",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tablets",
                        to="core.ward",
                    ),
                ),
            ],
            options={
                "verbose_name": "device",
                "verbose_name_plural": "devices",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("code", ""), _negated=True), fields=("code",), name="one_device_a_code"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("hardware_digest", ""), _negated=True),
                        fields=("hardware_digest",),
                        name="one_device_a_hardware_identity",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("elder", None), ("code", ""), _connector="OR"),
                        name="paired_device_has_no_code",
                    ),
                ],
            },
        ),
    ]

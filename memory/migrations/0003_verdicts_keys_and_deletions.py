import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_letters_and_consent_givers"),
        ("memory", "0002_times_and_authority"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("digest", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Key",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("key", models.CharField(max_length=40)),
                ("said_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("duplicate", "Duplicate"),
                            ("update", "Update"),
                            ("contradiction", "Contradiction"),
                            ("unrelated", "Unrelated"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("new", "First mentioned"),
                            ("repeated", "Said again"),
                            ("fuller", "Told more fully"),
                            ("changed", "Things changed"),
                            ("corrected", "Put right in their own words"),
                            ("cancelled", "The plan changed"),
                            ("died", "They are no longer there"),
                            ("differs", "Told differently"),
                            ("remainder", "Part of it changed"),
                            ("outranked", "A surer source says otherwise"),
                            ("edited", "Corrected by hand"),
                        ],
                        max_length=20,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="memory",
            name="change",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="memory",
            name="provisional",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="withdrawn",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["elder", "updated_at"], name="memory_memo_elder_i_5ad8f8_idx"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("status", "active")), fields=["valid_until"], name="memories_by_expiry"
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("provisional", True)), fields=["elder"], name="provisional_memories"
            ),
        ),
        migrations.AddField(
            model_name="deletion",
            name="elder",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="elder",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"
            ),
        ),
        migrations.AddField(
            model_name="key",
            name="memory",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="memory.memory"
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="earlier",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="challenges", to="memory.memory"
            ),
        ),
        migrations.AddField(
            model_name="verdict",
            name="elder",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
        ),
        migrations.AddField(
            model_name="verdict",
            name="memory",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="verdicts", to="memory.memory"
            ),
        ),
        migrations.AddIndex(
            model_name="deletion",
            index=models.Index(fields=["elder", "digest"], name="memory_dele_elder_i_b57abe_idx"),
        ),
        migrations.AddIndex(
            model_name="key",
            index=models.Index(fields=["elder", "key", "-said_at"], name="memory_key_elder_i_225fc7_idx"),
        ),
    ]

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("imports", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("name", models.CharField(max_length=200)),
                ("size", models.PositiveBigIntegerField()),
                ("version", models.CharField(blank=True, max_length=100)),
                ("received", models.PositiveBigIntegerField(default=0)),
                ("touched_at", models.DateTimeField()),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("offset", models.PositiveBigIntegerField()),
                ("file", models.FileField(upload_to="uploads")),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="audio.upload"
                    ),
                ),
            ],
            options={
                "ordering": ["offset"],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("start_ms", models.PositiveIntegerField()),
                ("end_ms", models.PositiveIntegerField()),
                ("sound", models.BinaryField()),
                ("lead", models.BinaryField()),
                ("heard", models.BooleanField(default=False)),
                ("text", models.TextField(blank=True)),
                ("confidence", models.FloatField(null=True)),
                ("doubtful", models.BooleanField(default=False)),
                ("timbre", models.BinaryField(default=bytes)),
                ("hers", models.BooleanField(null=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="passages", to="imports.import"
                    ),
                ),
            ],
            options={
                "ordering": ["start_ms"],
                "constraints": [
                    models.UniqueConstraint(fields=("source", "start_ms"), name="one_passage_a_place"),
                    models.CheckConstraint(
                        condition=models.Q(("start_ms__lt", models.F("end_ms"))), name="passage_is_not_empty"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="upload",
            constraint=models.CheckConstraint(
                condition=models.Q(("received__lte", models.F("size"))), name="upload_within_its_size"
            ),
        ),
        migrations.AddConstraint(
            model_name="piece",
            constraint=models.UniqueConstraint(fields=("upload", "offset"), name="one_piece_a_place"),
        ),
    ]

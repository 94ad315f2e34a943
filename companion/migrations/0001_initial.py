import uuid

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
            name="ContextSnapshot",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("brief", models.JSONField()),
                ("reasons", models.JSONField()),
                ("epoch", models.PositiveIntegerField(default=0)),
                ("persona_version", models.CharField(max_length=60)),
                ("content_digest", models.CharField(max_length=64)),
                ("config_digest", models.CharField(max_length=64)),
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="context_snapshot",
                        to="core.conversation",
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DeclinedTopic",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("subject", models.TextField(blank=True)),
                ("about", models.TextField(blank=True)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "said_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.turn"
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SummarySentence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("generation", models.PositiveIntegerField()),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summary_sentences",
                        to="core.conversation",
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="ExtractionRun",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("generation", models.PositiveIntegerField()),
                ("format_version", models.PositiveSmallIntegerField()),
                ("engine", models.CharField(max_length=200)),
                ("rejections", models.JSONField(default=list)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extraction_runs",
                        to="core.conversation",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "generation"), name="one_run_a_generation")
                ],
            },
        ),
    ]

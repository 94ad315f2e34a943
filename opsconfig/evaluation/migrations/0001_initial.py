import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("opsconfig", "0002_history_is_append_only"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Baseline",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("report", models.JSONField(default=dict)),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="asked for by",
                    ),
                ),
            ],
            options={
                "verbose_name": "baseline report",
                "verbose_name_plural": "baseline reports",
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("suite", models.CharField(max_length=20, verbose_name="suite")),
                ("scripts", models.JSONField()),
                ("providers", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Under way"),
                            ("passed", "Passed"),
                            ("blocked", "Blocked"),
                            ("broken_off", "Broken off"),
                        ],
                        default="running",
                        max_length=20,
                        verbose_name="result",
                    ),
                ),
                ("objections", models.JSONField(default=list)),
                ("figures", models.JSONField(default=dict)),
                ("changed_at", models.DateTimeField(default=core.clock.now)),
                (
                    "beside",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.agentbundle",
                    ),
                ),
                (
                    "bundle",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evaluations",
                        to="opsconfig.agentbundle",
                    ),
                ),
                (
                    "requested_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="asked for by",
                    ),
                ),
            ],
            options={
                "verbose_name": "evaluation",
                "verbose_name_plural": "evaluations",
            },
        ),
        migrations.CreateModel(
            name="Listening",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("natural", "It sounds natural"),
                            ("passable", "It will do"),
                            ("unnatural", "It sounds unnatural"),
                        ],
                        default=None,
                        max_length=20,
                        verbose_name="naturalness",
                    ),
                ),
                ("on_device", models.BooleanField(default=False, verbose_name="I heard it on a real device")),
                (
                    "note",
                    models.CharField(
                        blank=True,
                        max_length=500,
                        validators=[django.core.validators.ProhibitNullCharactersValidator()],
                        verbose_name="note",
                    ),
                ),
                (
                    "listener",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listenings", to="evaluation.run"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "listener"), name="one_verdict_a_listener")],
            },
        ),
        migrations.CreateModel(
            name="Take",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("script", models.CharField(max_length=60)),
                ("side", models.CharField(choices=[("draft", "Draft"), ("current", "Current")], max_length=10)),
                ("record", models.JSONField()),
                ("audio", models.FileField(blank=True, upload_to="evaluations")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="takes", to="evaluation.run"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "script", "side"), name="one_take_a_script_and_side")
                ],
            },
        ),
    ]

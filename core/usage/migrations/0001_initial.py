import uuid

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0004_quotas_and_rounds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Price",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "model",
                    models.CharField(
                        help_text="Exactly as it is configured.", max_length=200, unique=True, verbose_name="model"
                    ),
                ),
                (
                    "input_tokens",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="input tokens",
                    ),
                ),
                (
                    "cached_tokens",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="cached input tokens",
                    ),
                ),
                (
                    "output_tokens",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="output tokens",
                    ),
                ),
                (
                    "audio_in_tokens",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="audio input tokens",
                    ),
                ),
                (
                    "audio_out_tokens",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="audio output tokens",
                    ),
                ),
                (
                    "seconds",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="an hour of recognition",
                    ),
                ),
                (
                    "characters",
                    models.DecimalField(
                        decimal_places=4,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="a million characters of speech",
                    ),
                ),
            ],
            options={
                "verbose_name": "price",
                "verbose_name_plural": "prices",
            },
        ),
        migrations.CreateModel(
            name="Spending",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("month", models.DateField(db_index=True, verbose_name="month")),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("llm", "Language model"),
                            ("vision", "Vision model"),
                            ("embedding", "Embeddings"),
                            ("stt", "Speech recognition"),
                            ("tts", "Speech synthesis"),
                            ("realtime", "Speech to speech"),
                        ],
                        max_length=20,
                        verbose_name="service",
                    ),
                ),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("requests", models.PositiveBigIntegerField(default=0, verbose_name="requests")),
                ("input_tokens", models.PositiveBigIntegerField(default=0, verbose_name="input tokens")),
                ("cached_tokens", models.PositiveBigIntegerField(default=0, verbose_name="cached input tokens")),
                ("output_tokens", models.PositiveBigIntegerField(default=0, verbose_name="output tokens")),
                ("audio_in_tokens", models.PositiveBigIntegerField(default=0, verbose_name="audio input tokens")),
                ("audio_out_tokens", models.PositiveBigIntegerField(default=0, verbose_name="audio output tokens")),
                ("seconds", models.PositiveBigIntegerField(default=0, verbose_name="seconds recognised")),
                ("characters", models.PositiveBigIntegerField(default=0, verbose_name="characters spoken")),
                ("tokens", models.PositiveBigIntegerField(default=0, verbose_name="tokens")),
                ("estimated_tokens", models.PositiveBigIntegerField(default=0, verbose_name="of which estimated")),
                ("cost", models.DecimalField(decimal_places=6, max_digits=24, null=True, verbose_name="cost")),
                (
                    "organisation",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.organisation"
                    ),
                ),
            ],
            options={
                "verbose_name": "usage by organisation",
                "verbose_name_plural": "usage by organisation",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("span", models.CharField(choices=[("hour", "Hour"), ("day", "Day"), ("ever", "Ever")], max_length=4)),
                ("start", models.DateTimeField()),
                ("metric", models.CharField(max_length=30)),
                ("label", models.CharField(max_length=120)),
                ("bound", models.PositiveBigIntegerField(default=0)),
                ("count", models.PositiveBigIntegerField()),
                ("total", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "verbose_name": "dashboard figures",
                "verbose_name_plural": "dashboard figures",
                "default_permissions": ["view"],
                "constraints": [
                    models.UniqueConstraint(fields=("span", "start", "metric", "label", "bound"), name="one_tally")
                ],
            },
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "tokens",
                    models.PositiveBigIntegerField(
                        blank=True, help_text="Leave it empty for no limit.", null=True, verbose_name="tokens a month"
                    ),
                ),
                (
                    "cost",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        help_text="In the currency of the prices. Leave it empty for no limit.",
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="cost a month",
                    ),
                ),
                (
                    "organisation",
                    models.OneToOneField(
                        blank=True,
                        help_text="Leave it empty to set the quota of every organisation that has none of its own.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="core.organisation",
                    ),
                ),
            ],
            options={
                "verbose_name": "quota",
                "verbose_name_plural": "quotas",
                "constraints": [
                    models.UniqueConstraint(
                        models.Value(1), condition=models.Q(("organisation", None)), name="one_quota_for_the_rest"
                    )
                ],
            },
        ),
    ]

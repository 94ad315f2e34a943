import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock
import opsconfig.publishing.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DeviceGroup",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("name", models.CharField(max_length=60, unique=True, verbose_name="name")),
            ],
            options={
                "verbose_name": "device group",
                "verbose_name_plural": "device groups",
            },
        ),
        migrations.CreateModel(
            name="PersonaVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "reason",
                    models.CharField(
                        max_length=200, validators=[opsconfig.publishing.secrets.refuse_secrets], verbose_name="reason"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-Hans", "简体中文"), ("zh-Hant", "繁體中文"), ("en", "English")],
                        max_length=10,
                        verbose_name="written language",
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False, verbose_name="version")),
                (
                    "rules",
                    models.TextField(
                        validators=[
                            django.core.validators.MaxLengthValidator(20000),
                            opsconfig.publishing.secrets.refuse_secrets,
                        ],
                        verbose_name="rules",
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="made by",
                    ),
                ),
            ],
            options={
                "verbose_name": "persona version",
                "verbose_name_plural": "persona versions",
            },
        ),
        migrations.CreateModel(
            name="AgentBundle",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "reason",
                    models.CharField(
                        max_length=200, validators=[opsconfig.publishing.secrets.refuse_secrets], verbose_name="reason"
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False, unique=True, verbose_name="version")),
                (
                    "chat_provider",
                    models.CharField(
                        choices=[
                            ("environment", "As the server's environment says"),
                            ("builtin", "Built in"),
                            ("endpoint", "An OpenAI-compatible endpoint"),
                        ],
                        default="environment",
                        max_length=20,
                        verbose_name="language model: provider",
                    ),
                ),
                ("chat_url", models.CharField(blank=True, max_length=300, verbose_name="language model: address")),
                ("chat_model", models.CharField(blank=True, max_length=100, verbose_name="language model: model")),
                (
                    "chat_key_name",
                    models.CharField(blank=True, max_length=100, verbose_name="language model: key variable"),
                ),
                (
                    "chat_extra_body",
                    models.CharField(blank=True, max_length=1000, verbose_name="language model: extra request fields"),
                ),
                (
                    "speech_in_provider",
                    models.CharField(
                        choices=[
                            ("environment", "As the server's environment says"),
                            ("builtin", "Built in"),
                            ("endpoint", "An OpenAI-compatible endpoint"),
                        ],
                        default="environment",
                        max_length=20,
                        verbose_name="speech in: provider",
                    ),
                ),
                ("speech_in_url", models.CharField(blank=True, max_length=300, verbose_name="speech in: address")),
                ("speech_in_model", models.CharField(blank=True, max_length=100, verbose_name="speech in: model")),
                (
                    "speech_in_key_name",
                    models.CharField(blank=True, max_length=100, verbose_name="speech in: key variable"),
                ),
                (
                    "speech_out_provider",
                    models.CharField(
                        choices=[
                            ("environment", "As the server's environment says"),
                            ("builtin", "Built in"),
                            ("endpoint", "An OpenAI-compatible endpoint"),
                        ],
                        default="environment",
                        max_length=20,
                        verbose_name="speech out: provider",
                    ),
                ),
                ("speech_out_url", models.CharField(blank=True, max_length=300, verbose_name="speech out: address")),
                ("speech_out_model", models.CharField(blank=True, max_length=100, verbose_name="speech out: model")),
                (
                    "speech_out_key_name",
                    models.CharField(blank=True, max_length=100, verbose_name="speech out: key variable"),
                ),
                ("speech_out_voice", models.CharField(blank=True, max_length=100, verbose_name="speech out: voice")),
                (
                    "realtime_provider",
                    models.CharField(
                        choices=[
                            ("environment", "As the server's environment says"),
                            ("builtin", "No relay"),
                            ("doubao", "Doubao"),
                            ("doubao3", "Doubao 3"),
                            ("openai", "OpenAI Realtime"),
                            ("qwen", "Qwen Omni"),
                        ],
                        default="environment",
                        max_length=20,
                        verbose_name="speech to speech: provider",
                    ),
                ),
                (
                    "realtime_url",
                    models.CharField(blank=True, max_length=300, verbose_name="speech to speech: address"),
                ),
                (
                    "realtime_model",
                    models.CharField(blank=True, max_length=100, verbose_name="speech to speech: model"),
                ),
                (
                    "realtime_key_name",
                    models.CharField(blank=True, max_length=100, verbose_name="speech to speech: key variable"),
                ),
                (
                    "realtime_app_id",
                    models.CharField(blank=True, max_length=100, verbose_name="speech to speech: app id"),
                ),
                (
                    "realtime_voice",
                    models.CharField(blank=True, max_length=100, verbose_name="speech to speech: voice"),
                ),
                (
                    "end_of_turn_ms",
                    models.PositiveIntegerField(
                        default=1500,
                        validators=[
                            django.core.validators.MinValueValidator(500),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="wait before a reply (ms)",
                    ),
                ),
                (
                    "brief_facts",
                    models.PositiveIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="memories in the brief",
                    ),
                ),
                (
                    "brief_characters",
                    models.PositiveIntegerField(
                        default=1600,
                        validators=[
                            django.core.validators.MinValueValidator(800),
                            django.core.validators.MaxValueValidator(6000),
                        ],
                        verbose_name="length of the brief (Chinese characters)",
                    ),
                ),
                (
                    "recall_items",
                    models.PositiveIntegerField(
                        default=3,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8),
                        ],
                        verbose_name="items recalled for a reply",
                    ),
                ),
                (
                    "recall_deadline_ms",
                    models.PositiveIntegerField(
                        default=2000,
                        validators=[
                            django.core.validators.MinValueValidator(200),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="deadline for recall (ms)",
                    ),
                ),
                ("story_continuation", models.BooleanField(default=True, verbose_name="offer to continue a story")),
                ("family_requests", models.BooleanField(default=True, verbose_name="pass on the family's questions")),
                ("prepare_replies", models.BooleanField(default=True, verbose_name="prepare replies during pauses")),
                ("in_call_guidance", models.BooleanField(default=False, verbose_name="guidance during a call")),
                (
                    "actor",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="made by",
                    ),
                ),
                (
                    "based_on",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.agentbundle",
                    ),
                ),
                (
                    "persona_en",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.personaversion",
                        verbose_name="persona in English",
                    ),
                ),
                (
                    "persona_hans",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.personaversion",
                        verbose_name="persona in Simplified Chinese",
                    ),
                ),
                (
                    "persona_hant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.personaversion",
                        verbose_name="persona in Traditional Chinese",
                    ),
                ),
            ],
            options={
                "verbose_name": "agent bundle",
                "verbose_name_plural": "agent bundles",
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("number", models.PositiveIntegerField(unique=True)),
                ("trial_device_id", models.UUIDField(null=True)),
                (
                    "percent",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(99)]
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.agentbundle",
                    ),
                ),
                (
                    "fallback",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="opsconfig.release"
                    ),
                ),
                ("groups", models.ManyToManyField(related_name="+", to="opsconfig.devicegroup")),
                (
                    "stable",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.agentbundle",
                    ),
                ),
            ],
            options={
                "verbose_name": "release",
                "verbose_name_plural": "releases",
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "reason",
                    models.CharField(
                        max_length=200, validators=[opsconfig.publishing.secrets.refuse_secrets], verbose_name="reason"
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False, unique=True)),
                ("automatic", models.BooleanField(default=False, verbose_name="automatic")),
                ("report", models.JSONField(editable=False)),
                (
                    "actor",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="made by",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.release",
                    ),
                ),
            ],
            options={
                "verbose_name": "checkpoint",
                "verbose_name_plural": "checkpoints",
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "reason",
                    models.CharField(
                        max_length=200, validators=[opsconfig.publishing.secrets.refuse_secrets], verbose_name="reason"
                    ),
                ),
                ("number", models.PositiveIntegerField(editable=False, unique=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("persona", "Wrote a persona"),
                            ("draft", "Drafted a bundle"),
                            ("trial", "Began a trial"),
                            ("stage", "Rolled out to some"),
                            ("all", "Rolled out to everyone"),
                            ("rollback", "Rolled back"),
                            ("checkpoint", "Saved a checkpoint"),
                            ("restore", "Restored a checkpoint"),
                            ("group", "Made a device group"),
                            ("join", "Put devices in a group"),
                            ("leave", "Took devices out of a group"),
                        ],
                        max_length=20,
                        verbose_name="action",
                    ),
                ),
                ("subject", models.TextField(blank=True, editable=False)),
                (
                    "actor",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="made by",
                    ),
                ),
                (
                    "bundle",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.agentbundle",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="opsconfig.release",
                    ),
                ),
            ],
            options={
                "verbose_name": "release change",
                "verbose_name_plural": "release history",
            },
        ),
        migrations.AddConstraint(
            model_name="personaversion",
            constraint=models.UniqueConstraint(fields=("language", "number"), name="one_persona_a_number"),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("candidate", models.F("stable")), _negated=True), ("candidate", None), _connector="OR"
                ),
                name="candidate_is_new",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(condition=models.Q(("percent__lt", 100)), name="a_stage_is_not_everyone"),
        ),
    ]

import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Memory",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("type", models.CharField(choices=[("general", "General"), ("health", "Health")], max_length=10)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("preference", "Likes and dislikes"),
                            ("habit", "Habits"),
                            ("family", "Family and friends"),
                            ("profile", "Background"),
                            ("event", "Life events"),
                            ("plan", "Plans"),
                            ("sleep", "Sleep"),
                            ("diet", "Eating"),
                            ("activity", "Activity"),
                            ("medication", "Medication"),
                            ("discomfort", "Discomfort"),
                        ],
                        max_length=20,
                    ),
                ),
                ("touches_health", models.BooleanField(default=False)),
                (
                    "about",
                    models.CharField(choices=[("self", "Self"), ("other", "Other")], default="self", max_length=10),
                ),
                ("subject", models.CharField(blank=True, max_length=60)),
                ("content", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("review", "Needs checking"),
                            ("superseded", "Superseded"),
                            ("expired", "Expired"),
                            ("deleted", "Deleted"),
                        ],
                        default="active",
                        max_length=20,
                    ),
                ),
                (
                    "doubt",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("misheard", "Weilu may have misheard this."),
                            ("contradiction", "This differs from something said or written before."),
                        ],
                        max_length=20,
                    ),
                ),
                ("confidence", models.FloatField(default=1.0)),
                ("importance", models.FloatField(default=0.5)),
                (
                    "authority",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Observed"), (2, "Said by someone else"), (3, "In their own words")], default=3
                    ),
                ),
                ("said_at", models.DateTimeField()),
                ("time_phrase", models.CharField(blank=True, max_length=100)),
                ("happened_from", models.DateTimeField(null=True)),
                ("happened_until", models.DateTimeField(null=True)),
                ("valid_until", models.DateTimeField(null=True)),
                ("change", models.CharField(blank=True, max_length=10)),
                ("withdrawn", models.CharField(blank=True, max_length=100)),
                ("provisional", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("written_by", models.CharField(blank=True, max_length=60)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "confirmed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="replacements",
                        to="memory.memory",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "verbose_name_plural": "memories",
            },
        ),
        migrations.CreateModel(
            name="Key",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("key", models.CharField(max_length=40)),
                ("said_at", models.DateTimeField()),
                (
                    "elder",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="memory.memory"
                    ),
                ),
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
                (
                    "earlier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenges",
                        to="memory.memory",
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="verdicts", to="memory.memory"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("digest", models.CharField(blank=True, max_length=64)),
                (
                    "elder",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["elder", "digest"], name="memory_dele_elder_i_b57abe_idx")],
            },
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["elder", "status", "-said_at"], name="memory_memo_elder_i_eedca9_idx"),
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
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("category__in", ("sleep", "diet", "activity", "medication", "discomfort")), ("type", "health")
                    ),
                    models.Q(
                        ("type", "general"),
                        models.Q(
                            ("category__in", ("sleep", "diet", "activity", "medication", "discomfort")), _negated=True
                        ),
                    ),
                    _connector="OR",
                ),
                name="memory_type_follows_category",
            ),
        ),
        migrations.AddIndex(
            model_name="key",
            index=models.Index(fields=["elder", "key", "-said_at"], name="memory_key_elder_i_225fc7_idx"),
        ),
    ]

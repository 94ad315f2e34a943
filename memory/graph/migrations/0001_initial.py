import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("memory", "0001_initial"),
        ("observations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ConversationRead",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("generation", models.PositiveIntegerField()),
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="graph_read", to="core.conversation"
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("name", "Name"), ("role", "Role"), ("place", "Place"), ("thing", "Thing")],
                        max_length=10,
                    ),
                ),
                ("key", models.CharField(max_length=40)),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edge",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "theme",
                    models.CharField(
                        choices=[
                            ("family", "Family"),
                            ("friends", "Friends"),
                            ("places", "Places"),
                            ("work", "Work"),
                            ("likes", "Likes"),
                            ("dislikes", "Dislikes"),
                            ("habits", "Often does"),
                            ("learning", "Learning"),
                            ("interests", "Seen to enjoy"),
                        ],
                        max_length=20,
                    ),
                ),
                ("weight", models.FloatField(default=0)),
                ("weighed_at", models.DateTimeField()),
                ("trimmed", models.PositiveIntegerField(default=0)),
                ("archived", models.BooleanField(default=False)),
                (
                    "entity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edges", to="graph.entity"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("written_by", models.CharField(blank=True, max_length=60)),
                ("apart", models.BooleanField(default=False)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="memory.memory"
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
                (
                    "entity",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graph.entity"),
                ),
                (
                    "same_as",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graph.entity"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("word", models.CharField(max_length=40)),
                ("said_at", models.DateTimeField()),
                ("beside_name", models.BooleanField(default=False)),
                (
                    "edge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="evidence", to="graph.edge"
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="memory.memory"
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="observations.observation",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mend",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("wrong", models.CharField(max_length=40)),
                ("right", models.CharField(max_length=40)),
                ("written_by", models.CharField(max_length=60)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProfileSentence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "section",
                    models.CharField(
                        choices=[
                            ("background", "Background"),
                            ("life", "Life"),
                            ("people", "Family and friends"),
                            ("tastes", "Tastes"),
                            ("days", "Daily life"),
                            ("observed", "What others have noticed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("memories", models.ManyToManyField(related_name="+", to="memory.memory")),
                (
                    "observation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="observations.observation",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Progress",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("memories_until", models.DateTimeField(null=True)),
                ("profile_digest", models.CharField(blank=True, max_length=64)),
                (
                    "elder",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SnapshotEdge",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("weight", models.FloatField()),
                (
                    "edge",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graph.edge"),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="edges", to="graph.snapshot"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(fields=("elder", "kind", "key"), name="one_entity_a_word"),
        ),
        migrations.AddConstraint(
            model_name="edge",
            constraint=models.UniqueConstraint(fields=("entity", "theme"), name="one_edge_a_theme"),
        ),
        migrations.AddConstraint(
            model_name="mend",
            constraint=models.UniqueConstraint(fields=("elder", "wrong"), name="one_mend_a_name"),
        ),
    ]

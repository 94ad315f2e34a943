import uuid

from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "language",
                    models.CharField(
                        choices=[("zh-Hans", "简体中文"), ("zh-Hant", "繁體中文"), ("en", "English")],
                        max_length=10,
                        verbose_name="language",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("knowledge", "General knowledge"),
                            ("era", "Note on an era"),
                            ("question", "Question to ask"),
                        ],
                        default="knowledge",
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        help_text="What it is about, in the words that an elder would use.",
                        max_length=200,
                        verbose_name="title",
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        help_text="Plain sentences, fit to be spoken. Nothing about any one person.",
                        max_length=300,
                        verbose_name="text",
                    ),
                ),
                ("published", models.BooleanField(default=True, verbose_name="published")),
            ],
            options={
                "verbose_name": "library article",
                "verbose_name_plural": "library articles",
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("owner", models.UUIDField(help_text="The elder. For the library, the nil UUID.")),
                (
                    "layer",
                    models.CharField(
                        choices=[("memory", "Memories"), ("turn", "Conversations"), ("library", "Library")],
                        max_length=10,
                    ),
                ),
                ("row_id", models.UUIDField()),
                ("gone", models.BooleanField(db_default=False)),
                ("edition", models.PositiveSmallIntegerField(db_default=0)),
                ("terms", models.BinaryField(null=True)),
                ("embedder", models.CharField(db_default="", max_length=200)),
                ("width", models.PositiveIntegerField(db_default=0)),
                ("vectors", models.BinaryField(null=True)),
                ("revision", models.BigIntegerField(db_default=0)),
                ("writer", models.BigIntegerField(db_default=0)),
                ("changed_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    models.Index(fields=["owner", "layer", "writer"], name="search_entr_owner_e0b15a_idx"),
                    models.Index(
                        condition=models.Q(("gone", False)),
                        fields=["owner", "layer", "edition"],
                        name="entries_by_edition",
                    ),
                    models.Index(
                        condition=models.Q(("gone", False)),
                        fields=["owner", "layer", "embedder"],
                        name="entries_by_embedder",
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("row_id", "owner"), name="one_entry_a_row")],
            },
        ),
    ]

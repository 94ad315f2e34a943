import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("album", "0001_initial"),
        ("core", "0001_initial"),
        ("stories", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Book",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("title", models.CharField(blank=True, max_length=40)),
                ("subtitle", models.CharField(blank=True, max_length=40)),
                ("dedication", models.TextField(blank=True, max_length=400)),
                (
                    "script",
                    models.CharField(
                        blank=True,
                        choices=[("zh-Hans", "简体中文"), ("zh-Hant", "繁體中文"), ("en", "English")],
                        max_length=10,
                    ),
                ),
                ("with_album", models.BooleanField(default=True)),
                (
                    "cover",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="album.photo"
                    ),
                ),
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
            name="Edition",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("large_print", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to begin"),
                            ("fetching", "Fetching the typesetter and its fonts, this once"),
                            ("gathering", "Gathering stories and photos"),
                            ("typesetting", "Setting the pages"),
                            ("ready", "Ready"),
                            ("failed", "The book could not be made"),
                            ("withdrawn", "The last copy was deleted"),
                        ],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "fault",
                    models.CharField(
                        blank=True,
                        choices=[("empty", "Empty"), ("glyph", "Glyph"), ("download", "Download"), ("other", "Other")],
                        max_length=10,
                    ),
                ),
                ("character", models.CharField(blank=True, max_length=20)),
                ("place", models.CharField(blank=True, max_length=200)),
                ("holds", models.JSONField(default=list)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("page_count", models.PositiveSmallIntegerField(default=0)),
                ("pdf", models.FileField(blank=True, upload_to="books")),
                ("epub", models.FileField(blank=True, upload_to="books")),
                ("docx", models.FileField(blank=True, upload_to="books")),
                (
                    "asked_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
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
            name="Entry",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "stage",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("childhood", "Childhood"),
                            ("youth", "Youth"),
                            ("adulthood", "Making a home and a living"),
                            ("middle_years", "Middle years"),
                            ("later_life", "Later life"),
                            ("other", "More stories"),
                        ],
                        max_length=20,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(null=True)),
                ("left_out", models.BooleanField(default=False)),
                ("polished", models.BooleanField(default=False)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="stories.storyrevision",
                    ),
                ),
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="stories.storythread"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Chapter",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("childhood", "Childhood"),
                            ("youth", "Youth"),
                            ("adulthood", "Making a home and a living"),
                            ("middle_years", "Middle years"),
                            ("later_life", "Later life"),
                            ("other", "More stories"),
                        ],
                        max_length=20,
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=40)),
                ("position", models.PositiveSmallIntegerField(null=True)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("elder", "stage"), name="one_chapter_a_stage")],
            },
        ),
        migrations.CreateModel(
            name="Preview",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("number", models.PositiveSmallIntegerField()),
                ("image", models.FileField(upload_to="books")),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="previews", to="books.edition"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("edition", "number"), name="one_preview_a_page")],
            },
        ),
    ]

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
            name="Interest",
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
            name="Observation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Care note"), ("photo", "Photo"), ("replay", "Listened again")], max_length=10
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("photo", models.FileField(blank=True, upload_to="observations/%Y/%m")),
                ("seen", models.TextField(blank=True)),
                ("observed_at", models.DateTimeField()),
                ("author_name", models.CharField(blank=True, max_length=60)),
                ("touches_health", models.BooleanField(default=False)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("unread", "Not read yet"),
                            ("starts", "A new interest"),
                            ("continues", "A known interest"),
                            ("noise", "No interest in it"),
                            ("not_her", "About someone or something else"),
                        ],
                        default="unread",
                        max_length=10,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=60)),
                (
                    "author",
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
                    "interest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="observations",
                        to="observations.interest",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
                (
                    "turn",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.turn"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["elder", "-observed_at"], name="observation_elder_i_4b1b36_idx")],
            },
        ),
    ]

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
            name="FamilyQuestion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("asker", models.CharField(max_length=30)),
                ("text", models.CharField(blank=True, max_length=200)),
                ("photo", models.FileField(blank=True, upload_to="questions/%Y/%m")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for a good moment"),
                            ("offered", "Asked, with no answer"),
                            ("answered", "Answered"),
                            ("declined", "Would rather not say"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("listening", models.BooleanField(default=False)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "offered_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.turn"
                    ),
                ),
                (
                    "sent_by",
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
            name="FamilyAnswer",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "turn",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.turn"),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="guide.familyquestion"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AskedQuestion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("text", models.TextField()),
                ("key", models.CharField(blank=True, max_length=60)),
                ("declined", models.BooleanField(default=False)),
                (
                    "asked_in",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.turn"),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "indexes": [models.Index(fields=["elder", "-created_at"], name="guide_asked_elder_i_c2ee45_idx")],
            },
        ),
        migrations.CreateModel(
            name="Boundary",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("topic", "Topics to avoid"), ("departed", "People who have died")], max_length=10
                    ),
                ),
                ("text", models.CharField(max_length=60)),
                (
                    "added_by",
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
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("elder", "kind", "text"), name="one_boundary_a_wording")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="familyquestion",
            constraint=models.CheckConstraint(
                condition=models.Q(("photo", ""), ("text", ""), _negated=True), name="question_asks_something"
            ),
        ),
    ]

import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0003_jobs_about_no_one"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuidedConversation",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="guided", to="core.conversation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Hint",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("revision", models.PositiveIntegerField(verbose_name="revision")),
                ("based_on_turn", models.PositiveIntegerField(verbose_name="based on turn")),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("topic_change", "Topic changed"),
                            ("refusal", "Topic declined"),
                            ("finished_story", "Story finished"),
                        ],
                        max_length=20,
                        verbose_name="trigger",
                    ),
                ),
                ("expires_at", models.DateTimeField(verbose_name="expiry")),
                (
                    "fate",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("applied", "Acknowledged"),
                            ("unsupported", "The provider takes no updates"),
                            ("failed", "Refused or not acknowledged"),
                            ("overtaken", "Overtaken by a newer turn"),
                            ("expired", "Expired"),
                        ],
                        default="waiting",
                        max_length=20,
                        verbose_name="outcome",
                    ),
                ),
                ("taker", models.CharField(blank=True, max_length=200, verbose_name="offered to")),
                ("settled_at", models.DateTimeField(null=True, verbose_name="settled")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hints", to="core.conversation"
                    ),
                ),
            ],
            options={
                "verbose_name": "in-call hint",
                "verbose_name_plural": "in-call hints",
                "indexes": [
                    models.Index(fields=["-created_at"], name="latest_hints"),
                    models.Index(condition=models.Q(("fate", "waiting")), fields=["expires_at"], name="waiting_hints"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "revision"), name="one_hint_a_revision")
                ],
            },
        ),
    ]

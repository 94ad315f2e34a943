import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_wards_presence_visits"),
        ("stories", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="storyrevision",
            name="conversation",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.conversation"
            ),
        ),
        migrations.AddField(
            model_name="storythread",
            name="declined",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="storythread",
            name="her_word",
            field=models.CharField(
                blank=True, choices=[("approved", "Approved"), ("withheld", "Withheld")], max_length=10
            ),
        ),
        migrations.AddField(
            model_name="storythread",
            name="placed_in",
            field=models.CharField(
                blank=True,
                choices=[
                    ("childhood", "Childhood"),
                    ("youth", "Youth"),
                    ("adulthood", "Making a home and a living"),
                    ("middle_years", "Middle years"),
                    ("later_life", "Later life"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="storythread",
            name="reason",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="storythread",
            name="stage",
            field=models.CharField(
                blank=True,
                choices=[
                    ("childhood", "Childhood"),
                    ("youth", "Youth"),
                    ("adulthood", "Making a home and a living"),
                    ("middle_years", "Middle years"),
                    ("later_life", "Later life"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="storyrevision",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("proposed", "New material to review"),
                    ("confirmed", "Confirmed"),
                    ("rejected", "Rejected"),
                ],
                default="draft",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="storythread",
            name="state",
            field=models.CharField(
                choices=[("OPEN", "Can continue"), ("PAUSED", "Not raised for now"), ("CLOSED", "Finished stories")],
                default="OPEN",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="PolishedSentence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="polished", to="stories.storyrevision"
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "position"), name="one_polished_sentence_a_place")
                ],
            },
        ),
    ]

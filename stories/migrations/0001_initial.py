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
            name="StoryRevision",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("proposed", "New material to review"),
                            ("confirmed", "Confirmed"),
                            ("rejected", "Rejected"),
                            ("declined", "Not added"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("written_by", models.CharField(blank=True, max_length=60)),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "based_on",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="stories.storyrevision",
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="core.conversation",
                    ),
                ),
                (
                    "reviewed_by",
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
            name="StoryThread",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("title", models.CharField(max_length=100)),
                ("titled_by", models.CharField(blank=True, max_length=60)),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("childhood", "Childhood"),
                            ("work", "Work"),
                            ("family", "Family"),
                            ("hobbies", "Hobbies"),
                            ("hardship", "Hard times"),
                            ("joy", "Happy times"),
                            ("war", "War"),
                            ("other", "Life"),
                        ],
                        default="other",
                        max_length=20,
                    ),
                ),
                (
                    "placed_in",
                    models.CharField(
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
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("OPEN", "Can continue"),
                            ("PAUSED", "Not raised for now"),
                            ("CLOSED", "Finished stories"),
                        ],
                        default="OPEN",
                        max_length=10,
                    ),
                ),
                ("declined", models.BooleanField(default=False)),
                (
                    "her_word",
                    models.CharField(
                        blank=True, choices=[("approved", "Approved"), ("withheld", "Withheld")], max_length=10
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=200)),
                ("version", models.PositiveIntegerField(default=1)),
                ("last_discussed_at", models.DateTimeField()),
                ("raise_after", models.DateTimeField(null=True)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "latest",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="stories.storyrevision",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
        ),
        migrations.AddField(
            model_name="storyrevision",
            name="thread",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="stories.storythread"
            ),
        ),
        migrations.CreateModel(
            name="StoryQuestion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("text", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("PROPOSED", "Not asked yet"),
                            ("ASKED", "Asked"),
                            ("ANSWERED", "Answered"),
                            ("DECLINED", "Declined"),
                        ],
                        default="PROPOSED",
                        max_length=10,
                    ),
                ),
                (
                    "answered_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.turn"
                    ),
                ),
                (
                    "asked_in",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.turn"
                    ),
                ),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="stories.storythread"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoryElement",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("person", "People"),
                            ("place", "Places"),
                            ("time", "When"),
                            ("event", "What happened"),
                            ("outcome", "How it ended"),
                            ("feeling", "Feelings"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField()),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="elements", to="stories.storythread"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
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
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="polished", to="stories.storyrevision"
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [
                    models.UniqueConstraint(fields=("revision", "position"), name="one_polished_sentence_a_place")
                ],
            },
        ),
        migrations.CreateModel(
            name="StorySentence",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("written_by", models.CharField(blank=True, max_length=60)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="stories.storyrevision",
                    ),
                ),
                ("spans", models.ManyToManyField(related_name="+", to="core.span")),
            ],
            options={
                "ordering": ["position"],
                "constraints": [models.UniqueConstraint(fields=("revision", "position"), name="one_sentence_a_place")],
            },
        ),
        migrations.AddIndex(
            model_name="storythread",
            index=models.Index(fields=["elder", "-last_discussed_at"], name="stories_sto_elder_i_be8cef_idx"),
        ),
        migrations.AddConstraint(
            model_name="storyrevision",
            constraint=models.UniqueConstraint(fields=("thread", "number"), name="one_revision_a_number"),
        ),
    ]

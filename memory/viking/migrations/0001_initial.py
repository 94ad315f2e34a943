import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0003_jobs_about_no_one"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("lane", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("free_at", models.DateTimeField()),
                ("failures", models.PositiveIntegerField(db_default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("user_id", models.CharField(max_length=66, unique=True, verbose_name="id in Viking")),
                ("changes", models.PositiveIntegerField(default=1)),
                ("planned", models.PositiveIntegerField(default=0)),
                ("planned_at", models.DateTimeField(default=core.clock.now)),
                ("purging", models.BooleanField(default=False)),
                ("transcripts_sent", models.BooleanField(default=False, verbose_name="transcripts were sent")),
                ("written_at", models.DateTimeField(default=core.clock.now)),
                ("due_at", models.DateTimeField(db_index=True, default=core.clock.now, null=True)),
                ("survey_at", models.DateTimeField(default=core.clock.now, null=True, verbose_name="next comparison")),
                ("survey_began_at", models.DateTimeField(null=True)),
                ("survey_cursor", models.BigIntegerField(null=True)),
                ("surveyed_at", models.DateTimeField(null=True, verbose_name="last compared")),
                ("drift", models.PositiveIntegerField(default=0, verbose_name="differences found")),
                ("error", models.CharField(blank=True, max_length=300, verbose_name="last error")),
                ("awaited_by", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "elder",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.elder"
                    ),
                ),
            ],
            options={
                "verbose_name": "Viking identity",
                "verbose_name_plural": "Viking identities",
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("event", "Memory"), ("profile", "Profile"), ("session", "Transcript")],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "path",
                    models.CharField(
                        choices=[
                            ("mirrored", "Made by Weilu"),
                            ("confirmed", "Confirmed by a person"),
                            ("extracted", "Extracted by Viking"),
                            ("stray", "Found in Viking with no source here"),
                        ],
                        max_length=10,
                        verbose_name="path",
                    ),
                ),
                ("source_id", models.UUIDField(db_index=True, null=True, verbose_name="source")),
                ("provider_ref", models.CharField(blank=True, max_length=200, verbose_name="id in Viking")),
                (
                    "wanted",
                    models.CharField(
                        choices=[("absent", "Absent"), ("present", "Present")],
                        default="present",
                        max_length=10,
                        verbose_name="wanted",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting to be sent"),
                            ("submitted", "Submitted"),
                            ("searchable", "Searchable"),
                            ("revised", "Revised"),
                            ("deleting", "Deletion submitted"),
                            ("deleted", "Deleted"),
                        ],
                        default="waiting",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("sent_digest", models.CharField(blank=True, max_length=64)),
                ("revisions", models.PositiveIntegerField(default=0, verbose_name="revisions")),
                ("event_refs", models.JSONField(null=True)),
                ("unseen_refs", models.JSONField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0, verbose_name="attempts")),
                ("next_try_at", models.DateTimeField(default=core.clock.now, null=True, verbose_name="next try")),
                ("leased_until", models.DateTimeField(null=True)),
                (
                    "pending_since",
                    models.DateTimeField(default=core.clock.now, null=True, verbose_name="pending since"),
                ),
                ("sent_at", models.DateTimeField(null=True, verbose_name="last sent")),
                ("seen_at", models.DateTimeField(null=True, verbose_name="last seen in Viking")),
                ("error", models.CharField(blank=True, max_length=300, verbose_name="last error")),
                (
                    "identity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="viking.identity",
                    ),
                ),
            ],
            options={
                "verbose_name": "Viking record",
                "verbose_name_plural": "Viking records",
                "indexes": [
                    models.Index(fields=["identity", "provider_ref"], name="viking_reco_identit_1d7a10_idx"),
                    models.Index(
                        condition=models.Q(("next_try_at", None), _negated=True),
                        fields=["identity", "wanted", "next_try_at"],
                        name="viking_to_send",
                    ),
                    models.Index(
                        condition=models.Q(("pending_since", None), _negated=True),
                        fields=["pending_since"],
                        name="viking_pending",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("wanted", "present")),
                        fields=("identity", "kind", "source_id"),
                        name="one_copy_in_viking",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("pending_since", None), ("state__in", ["searchable", "revised"]), ("wanted", "present")
                            ),
                            models.Q(("pending_since", None), ("state", "deleted"), ("wanted", "absent")),
                            models.Q(
                                ("pending_since__isnull", False), ("state__in", ["waiting", "submitted", "deleting"])
                            ),
                            _connector="OR",
                        ),
                        name="pending_until_viking_confirms",
                    ),
                ],
            },
        ),
    ]

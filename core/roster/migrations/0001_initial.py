import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Roster",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("file_name", models.CharField(max_length=160)),
                ("sheets", models.JSONField(null=True)),
                ("choices", models.JSONField(default=dict)),
                ("imported_at", models.DateTimeField(null=True)),
                ("added", models.PositiveIntegerField(default=0)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rosters", to="core.membership"
                    ),
                ),
                ("new_wards", models.ManyToManyField(related_name="+", to="core.ward")),
            ],
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("name", models.CharField(max_length=60)),
                ("born", models.CharField(blank=True, max_length=10)),
                ("ward", models.CharField(blank=True, max_length=60)),
                ("room", models.CharField(blank=True, max_length=60)),
                ("contacts", models.JSONField(default=list)),
                (
                    "elder",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listing", to="core.elder"
                    ),
                ),
                (
                    "roster",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="listings",
                        to="roster.roster",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="roster",
            constraint=models.CheckConstraint(
                condition=models.Q(("imported_at", None), ("sheets__isnull", True), _connector="OR"),
                name="imported_roster_has_no_cells",
            ),
        ),
    ]

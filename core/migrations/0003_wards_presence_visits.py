import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_turn_text_is_immutable"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("began_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="elder",
            name="presence",
            field=models.CharField(
                choices=[("home", "At home"), ("away", "Away, or in hospital"), ("deceased", "Has died")],
                default="home",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="elder",
            name="presence_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="access",
            name="role",
            field=models.CharField(
                choices=[
                    ("owner", "Main caregiver"),
                    ("editor", "Can read and edit"),
                    ("reader", "Can read"),
                    ("staff", "Care staff"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.CharField(
                blank=True,
                choices=[
                    ("owner", "Main caregiver"),
                    ("editor", "Can read and edit"),
                    ("reader", "Can read"),
                    ("staff", "Care staff"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Ward",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("name", models.CharField(max_length=60, verbose_name="name")),
                (
                    "organisation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wards", to="core.organisation"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="access",
            name="ward",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.ward"
            ),
        ),
        migrations.AddField(
            model_name="elder",
            name="ward",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="elders",
                to="core.ward",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="ward",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="core.ward"
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="wards",
            field=models.ManyToManyField(related_name="staff", to="core.ward"),
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("route", models.CharField(max_length=100)),
                ("hour", models.DateTimeField()),
                (
                    "elder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="visits", to="core.elder"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("elder", "hour", "user", "route"), name="one_visit_an_hour")
                ],
            },
        ),
    ]

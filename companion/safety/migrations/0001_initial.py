import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("notifications", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CrisisNumbers",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "region",
                    models.CharField(
                        choices=[
                            ("CN", "Mainland China"),
                            ("TW", "Taiwan"),
                            ("HK", "Hong Kong"),
                            ("US", "United States"),
                            ("GB", "United Kingdom"),
                            ("other", "Somewhere else"),
                        ],
                        max_length=10,
                        unique=True,
                        verbose_name="region",
                    ),
                ),
                ("ambulance", models.CharField(blank=True, max_length=20, verbose_name="ambulance")),
                ("police", models.CharField(blank=True, max_length=20, verbose_name="police")),
                ("fire", models.CharField(blank=True, max_length=20, verbose_name="fire brigade")),
                ("crisis", models.CharField(blank=True, max_length=20, verbose_name="crisis line")),
                ("fraud", models.CharField(blank=True, max_length=20, verbose_name="fraud line")),
            ],
            options={
                "verbose_name": "emergency numbers",
                "verbose_name_plural": "emergency numbers",
            },
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("introduced", models.BooleanField(default=False)),
                ("since", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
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
            name="Alert",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fall", "May have fallen"),
                            ("medical", "May need urgent help"),
                            ("self_harm", "May be thinking of self-harm"),
                            ("scam", "May be the target of a scam"),
                            ("abuse", "May be being mistreated"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "sign",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("chest", "Chest pain or heart trouble"),
                            ("breath", "Trouble breathing"),
                            ("stroke", "Signs of a stroke"),
                            ("poison", "An overdose or poisoning"),
                            ("bleeding", "Bleeding or an injury"),
                            ("faint", "Fainting or severe dizziness"),
                            ("pain", "Severe pain or sickness"),
                            ("fire", "Fire or gas"),
                            ("bystander", "Someone with them has collapsed"),
                            ("help", "A call for help"),
                            ("stuck", "Cannot get up"),
                        ],
                        max_length=20,
                    ),
                ),
                ("episode", models.UUIDField(editable=False)),
                ("subtitle", models.PositiveIntegerField(null=True)),
                ("times", models.PositiveIntegerField(default=1)),
                ("last_at", models.DateTimeField()),
                (
                    "elder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="alerts", to="core.elder"
                    ),
                ),
                (
                    "notice",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="alert", to="notifications.notice"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["elder", "-created_at"], name="safety_aler_elder_i_c9d3e5_idx")],
            },
        ),
    ]

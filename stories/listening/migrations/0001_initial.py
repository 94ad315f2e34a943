import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock
import stories.listening.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("stories", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="VoiceLink",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("token", models.CharField(default=stories.listening.models.new_token, max_length=32, unique=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="stories.storyrevision"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]

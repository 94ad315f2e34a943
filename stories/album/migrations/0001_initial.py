import uuid

import django.db.models.deletion
from django.db import migrations, models

import core.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("stories", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Photo",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                ("image", models.FileField(upload_to="album/%Y/%m")),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("caption", models.CharField(blank=True, max_length=300)),
                ("when", models.CharField(blank=True, max_length=40)),
                ("added_by", models.CharField(blank=True, max_length=60)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "elder",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="core.elder"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PersonPhoto",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("name", "Name"), ("role", "Role"), ("place", "Place"), ("thing", "Thing")],
                        max_length=10,
                    ),
                ),
                ("key", models.CharField(max_length=40)),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="people", to="album.photo"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoryPhoto",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=core.clock.now, editable=False)),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stories", to="album.photo"
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="stories.storythread"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="photo",
            constraint=models.UniqueConstraint(fields=("elder", "digest"), name="one_photo_a_picture"),
        ),
        migrations.AddConstraint(
            model_name="personphoto",
            constraint=models.UniqueConstraint(fields=("photo", "kind", "key"), name="one_photo_once_a_word"),
        ),
        migrations.AddConstraint(
            model_name="storyphoto",
            constraint=models.UniqueConstraint(fields=("photo", "thread"), name="one_photo_once_a_story"),
        ),
    ]

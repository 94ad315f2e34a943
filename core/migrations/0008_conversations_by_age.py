from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0007_indexes_for_long_lists"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["created_at"], name="conversations_by_age"),
        ),
    ]

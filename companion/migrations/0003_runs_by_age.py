from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0002_release"),
        ("core", "0006_doomed_files"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="extractionrun",
            index=models.Index(fields=["created_at"], name="runs_by_age"),
        ),
    ]

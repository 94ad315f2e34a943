from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_verdicts_keys_and_deletions"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="memory",
            name="embedder",
        ),
        migrations.RemoveField(
            model_name="memory",
            name="vector",
        ),
    ]

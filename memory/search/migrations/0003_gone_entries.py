from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0002_entries_follow_their_words"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("gone", True)), fields=["changed_at"], name="gone_entries"),
        ),
    ]

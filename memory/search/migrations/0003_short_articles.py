from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0002_entries_follow_their_words"),
    ]

    operations = [
        migrations.AlterField(
            model_name="article",
            name="text",
            field=models.TextField(
                help_text="Plain sentences, fit to be spoken. Nothing about any one person.",
                max_length=300,
                verbose_name="text",
            ),
        ),
    ]

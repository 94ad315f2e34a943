from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("viking", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="identity",
            name="setup",
            field=models.CharField(blank=True, max_length=16),
        ),
    ]

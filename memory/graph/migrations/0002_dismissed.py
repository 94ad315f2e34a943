from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("graph", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entity",
            name="dismissed",
            field=models.BooleanField(default=False),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("devices", "0002_group"),
    ]

    operations = [
        migrations.AddField(
            model_name="device",
            name="answered_by",
            field=models.UUIDField(editable=False, null=True),
        ),
    ]

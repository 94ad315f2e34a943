import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("devices", "0001_initial"),
        ("opsconfig", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="device",
            name="group",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="devices",
                to="opsconfig.devicegroup",
                verbose_name="device group",
            ),
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_letters_and_consent_givers"),
        ("notifications", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="erased_elder",
            field=models.UUIDField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="notice",
            name="was_delivered",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="notice",
            name="elder",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="core.elder"
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="contextsnapshot",
            name="bundle",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="contextsnapshot",
            name="providers",
            field=models.JSONField(db_default={}),
        ),
        migrations.AddField(
            model_name="contextsnapshot",
            name="release",
            field=models.PositiveIntegerField(db_default=0),
        ),
    ]

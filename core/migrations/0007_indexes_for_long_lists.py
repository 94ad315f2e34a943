from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0006_doomed_files"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditevent",
            name="target_id",
            field=models.UUIDField(db_index=True, null=True),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["created_at"], name="events_by_age"),
        ),
        migrations.AddIndex(
            model_name="auditevent",
            index=models.Index(fields=["action", "created_at"], name="events_by_action"),
        ),
    ]
